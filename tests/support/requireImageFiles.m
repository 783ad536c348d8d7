function requireImageFiles()
%REQUIREIMAGEFILES Skip the case on a host that was built without its image library.

    file = [tempname '.png'];
    try
        evalc('imwrite(uint8(magic(3)), file); imread(file);');
        delete(file);
    catch
        skip('this host cannot read or write PNG files');
    end
end
