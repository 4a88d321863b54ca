export { type Mirror, openMirror } from './open.ts';
export { type MirrorOptions, type MirrorUpdate, updateMirror } from './update.ts';
