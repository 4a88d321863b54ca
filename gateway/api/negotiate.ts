/** Whether `If-None-Match` names this tag, by RFC 9110's weak comparison. */
export function isUnchanged(ifNoneMatch: string | undefined, etag: string): boolean {
  if (!ifNoneMatch) return false;
  const opaque = etag.replace(/^W\//, '');
  return ifNoneMatch.split(',').some((listed) => {
    const tag = listed.trim();
    return tag === '*' || tag.replace(/^W\//, '') === opaque;
  });
}

export function acceptsGzip(acceptEncoding: string | undefined): boolean {
  if (!acceptEncoding) return false;
  let wildcard = false;
  for (const listed of acceptEncoding.toLowerCase().split(',')) {
    const [coding, weight = ''] = listed.split(';').map((part) => part.trim());
    const accepted = !/^q=0(\.0*)?$/.test(weight);
    if (coding === 'gzip' || coding === 'x-gzip') return accepted;
    if (coding === '*') wildcard = accepted;
  }
  return wildcard;
}
