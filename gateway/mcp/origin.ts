const LOOPBACK = /^https?:\/\/(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?$/;

/** `Host` plays no part: under DNS rebinding it is the foreign page's own name, and so agrees with `Origin`. */
export function isOwnOrigin(origin: string, publicUrl: string | undefined): boolean {
  const sent = origin.toLowerCase();
  return publicUrl ? sent === new URL(publicUrl).origin : LOOPBACK.test(sent);
}
