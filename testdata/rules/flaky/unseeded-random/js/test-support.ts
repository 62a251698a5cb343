export const between = (low: number, high: number) => low + Math.floor(Math.random() * (high - low));
export const uniqueTitle = () => 'title-' + Math.random();
