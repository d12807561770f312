export interface Prospects {
  /** Trying again cannot help. */
  final?: boolean;
  retryAfterMs?: number;
  /** The recipients who got the message in spite of the failure. */
  reached?: string[];
  /** The network's or the protocol's own code, such as ECONNREFUSED. */
  code?: string;
}

/** A failure to hand something over. A worker reads its `final` and `retryAfterMs`. */
export class DeliveryError extends Error {
  override readonly name = 'DeliveryError';
  readonly final: boolean;
  readonly retryAfterMs: number;
  readonly reached: string[];
  readonly code: string | undefined;

  constructor(
    message: string,
    { final = false, retryAfterMs = 0, reached = [], code }: Prospects = {},
  ) {
    super(message);
    this.final = final;
    this.retryAfterMs = retryAfterMs;
    this.reached = reached;
    this.code = code;
  }
}
