function rgb = oklchColors(lightness, chroma, hue)
%OKLCHCOLORS sRGB rows in 0..1, from columns of Oklab lightness, chroma and hue in degrees.
%   Equal steps in Oklab (Ottosson, 2020) look about equal, which is what a colour map needs.

toCones = [1 1 1
           0.3963377774 -0.1055613458 -0.0894841775
           0.2158037573 -0.0638541728 -1.2914855480];
toLight = [4.0767416621 -1.2684380046 -0.0041960863
           -3.3077115913 2.6097574011 -0.7034186147
           0.2309699292 -0.3413193965 1.7076147010];
linear = ([lightness, chroma .* cosd(hue), chroma .* sind(hue)] * toCones).^3 * toLight;
linear = min(max(linear, 0), 1);
rgb = 1.055 * linear.^(1 / 2.4) - 0.055;
isDark = linear < 0.0031308;
rgb(isDark) = 12.92 * linear(isDark);
end
