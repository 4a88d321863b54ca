/** The permission classes: the name used in code and storage, and the name that the API shows. */
export const PERMISSION_NAMES = {
  feed: 'Akış',
  detail: 'Detay',
  changes: 'Değişiklikler',
  snapshot: 'Tam kopya',
} as const;

export type Permission = keyof typeof PERMISSION_NAMES;
export const PERMISSIONS = Object.keys(PERMISSION_NAMES) as Permission[];
