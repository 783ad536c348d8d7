//! Vendor files, instrument responses as text, and TIFF export.
