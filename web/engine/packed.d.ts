/** The kernels, tables and models in base 64. `hazari export` writes this module. */
declare const data: string;
export default data;
