import { getDomain, parse } from 'tldts';

const SCHEME = /^(?:[a-z][a-z\d+.-]*:)?\/\//i;
const HOST = /^(?:[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?\.)+[a-z][a-z\d-]*$/;
const LONGEST_HOST = 253;

/**
 * The host of a domain or a URL: lower case, in Punycode, with no `www.` or port.
 * Null unless it is a name under a public suffix (or `.example`), so `Acme.Inc.Ltd Co`, `dc.local` and onion names are not.
 */
export function readDomain(text: string): string | null {
  const [authority = ''] = text.trim().replace(SCHEME, '').split(/[/?#]/);
  if (/[\s@\\]/.test(authority) || !URL.canParse(`http://${authority}`)) return null;
  const host = new URL(`http://${authority}`).hostname.replace(/\.$/, '');
  const bare = host.replace(/^(?:www\d?\.)+/, '');
  if (isPublicName(bare)) return bare;
  // In `www.gov.uk`, the `www` is the name.
  return /^www\.[^.]+\./.test(host) && isPublicName(host) ? host : null;
}

/** The part of a host that somebody registered. Customers of one hosting service, such as `blogspot.com`, stay apart. */
export function registrableDomain(host: string): string | null {
  return getDomain(host, { allowPrivateDomains: true });
}

/** `acme` of `shop.ac-me.co.uk`. */
export function ownLabel(host: string): string {
  return (registrableDomain(host) ?? host).replace(/\..*|-/g, '');
}

function isPublicName(host: string): boolean {
  if (host.length > LONGEST_HOST || !HOST.test(host)) return false;
  const { domain, isIcann, publicSuffix } = parse(host);
  return domain !== null && publicSuffix !== 'onion' && (isIcann === true || publicSuffix === 'example');
}
