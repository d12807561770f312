import { ConflictException, Injectable, NotFoundException } from '@nestjs/common';
import { JobHandler } from 'tminus/nest';
import { jobsIn } from 'tminus/transactions';
import { Database } from './database';

const PAY_WITHIN = process.env.PAY_WITHIN ?? '30m';

export interface Order {
  id: string;
  state: 'unpaid' | 'paid' | 'cancelled';
}

/** Cancels an order that is still unpaid after 30 minutes. */
@Injectable()
export class Orders {
  constructor(private readonly database: Database) {}

  /** The order and its deadline are stored together, or not at all. */
  place(): Promise<Order> {
    return this.database.transaction(async (client) => {
      const { rows } = await client.query<Order>('INSERT INTO orders DEFAULT VALUES RETURNING *');
      const [order] = rows;
      await jobsIn(client).create({
        key: `unpaid-order:${order.id}`,
        handler: 'cancelUnpaidOrder',
        payload: { orderId: order.id },
        schedule: { delay: PAY_WITHIN },
      });
      return order;
    });
  }

  pay(id: string): Promise<Order> {
    return this.database.transaction(async (client) => {
      const { rows } = await client.query<Order>(
        "UPDATE orders SET state = 'paid' WHERE id = $1 AND state <> 'cancelled' RETURNING *",
        [id],
      );
      if (rows.length === 0) throw new ConflictException('The order is cancelled or unknown');
      await jobsIn(client).remove({ key: `unpaid-order:${rows[0].id}` });
      return rows[0];
    });
  }

  async get(id: string): Promise<Order> {
    const { rows } = await this.database.pool.query<Order>('SELECT * FROM orders WHERE id = $1', [
      id,
    ]);
    if (rows.length === 0) throw new NotFoundException();
    return rows[0];
  }

  /** The payment may arrive while this runs, so the order's own state has the last word. */
  @JobHandler('cancelUnpaidOrder')
  async cancelUnpaid({ orderId }: { orderId: string }): Promise<void> {
    await this.database.pool.query(
      "UPDATE orders SET state = 'cancelled' WHERE id = $1 AND state = 'unpaid'",
      [orderId],
    );
  }
}
