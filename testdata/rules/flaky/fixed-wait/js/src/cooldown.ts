export const cooldown = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
