import { Controller, Get, Param, ParseUUIDPipe, Post } from '@nestjs/common';
import { type Order, Orders } from './orders';

@Controller('orders')
export class OrdersController {
  constructor(private readonly orders: Orders) {}

  @Post()
  place(): Promise<Order> {
    return this.orders.place();
  }

  @Post(':id/pay')
  pay(@Param('id', ParseUUIDPipe) id: string): Promise<Order> {
    return this.orders.pay(id);
  }

  @Get(':id')
  get(@Param('id', ParseUUIDPipe) id: string): Promise<Order> {
    return this.orders.get(id);
  }
}
