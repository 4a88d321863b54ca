import canonicalize from 'canonicalize';

/** JSON text in RFC 8785 form, which can be joined into a manifest as it is. */
export type Canonical = string & { readonly canonical: unique symbol };

export function canonical(value: unknown): Canonical {
  return canonicalize(value) as Canonical;
}

export function canonicalArray(items: Canonical[]): Canonical {
  return `[${items.join(',')}]` as Canonical;
}

/** An object whose members' values are canonical already, so that stored records are never parsed to be served. */
export function canonicalObject(members: Record<string, Canonical>): Canonical {
  const keys = Object.keys(members).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${members[key]}`).join(',')}}` as Canonical;
}
