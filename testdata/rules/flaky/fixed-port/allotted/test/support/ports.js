export const ports = { till: 7101, desk: 7102, door: 7103, lift: 7104 };
