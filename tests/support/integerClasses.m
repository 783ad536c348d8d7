function names = integerClasses()
%INTEGERCLASSES The names of all integer classes, as a row to loop over.

    names = {'int8', 'uint8', 'int16', 'uint16', 'int32', 'uint32', 'int64', 'uint64'};
end
