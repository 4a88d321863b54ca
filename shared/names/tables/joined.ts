export const JOINED_NAMES: Record<string, Record<string, string[]>> = {};
