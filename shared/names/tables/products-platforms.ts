import type { ProductTable } from './product-table.ts';

export const PLATFORM_PRODUCTS: ProductTable = {};
