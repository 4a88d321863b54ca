import type { ProductTable } from './product-table.ts';

export const OPEN_SOURCE_PRODUCTS: ProductTable = {};
