export const scan = () => '';
