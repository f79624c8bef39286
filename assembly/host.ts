/** Throws in the host, and so never returns. */
export declare function outOfMemory(bytes: f64): void;
