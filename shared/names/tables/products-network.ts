import type { ProductTable } from './product-table.ts';

export const NETWORK_PRODUCTS: ProductTable = {};
