function I = readPhotograph(name)
%READPHOTOGRAPH Read an image below LUMEX_DATA, or skip the case where that cannot be done.

    file = dataFile(name);
    requireImageFiles();
    I = imread(file);
end
