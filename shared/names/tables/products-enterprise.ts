import type { ProductTable } from './product-table.ts';

export const ENTERPRISE_PRODUCTS: ProductTable = {};
