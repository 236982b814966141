export interface Methods {
  entropy?: unknown;
}
