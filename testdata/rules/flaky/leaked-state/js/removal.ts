export const settings = { loud: false };
export const run = () => 1;
