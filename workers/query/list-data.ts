import { PAGE_SIZE } from '../../shared/contract/routes.ts';
import { type Canonical, canonical, canonicalArray, canonicalObject } from '../../shared/envelope/canonical.ts';

export interface Paging {
  page: number;
  limit: number;
  offset: number;
}

export function pagingOf({ page = 1, limit = PAGE_SIZE }: { page?: number; limit?: number }): Paging {
  return { page, limit, offset: (page - 1) * limit };
}

export function listData(items: Canonical[], total: number, { page, limit, offset }: Paging): Canonical {
  return canonicalObject({
    items: canonicalArray(items),
    page: canonical(page),
    limit: canonical(limit),
    total: canonical(total),
    has_next: canonical(offset + limit < total),
  });
}
