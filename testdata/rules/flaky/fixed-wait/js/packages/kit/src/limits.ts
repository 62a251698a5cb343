export const ANIMATION_MS = 350;
