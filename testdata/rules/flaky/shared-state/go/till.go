package till

var Rate, Rounding = 20, 2
