function E = referenceDericheCSDEMD(I, gau, gau2)
%REFERENCEDERICHECSDEMD The legacy call, from referenceRecursiveFilter.

    E = sumOverThresholds(I, @(planes) referenceRecursiveFilter(planes, gau, gau2) + ...
                                       referenceRecursiveFilter(planes, gau2, gau));
end
