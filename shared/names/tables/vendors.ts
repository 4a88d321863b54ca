export const VENDORS: Record<string, string[]> = {};
