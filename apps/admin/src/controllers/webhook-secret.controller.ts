import { Body, Controller, Get, Header, HttpCode, Post } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiTags } from '@nestjs/swagger';
import { Allow } from '#api';
import { RotationInput, SigningSecrets, SigningSecretView } from '#delivery';

@Controller('api/v1/webhook-secret')
@ApiTags('Webhooks')
export class WebhookSecretController {
  constructor(private readonly secrets: SigningSecrets) {}

  @Get()
  @Allow('administer')
  @Header('cache-control', 'no-store')
  @ApiOperation({ summary: 'Show the secret that webhooks are signed with' })
  @ApiOkResponse({ type: SigningSecretView })
  show(): Promise<SigningSecretView> {
    return this.secrets.show();
  }

  @Post('rotate')
  @HttpCode(200)
  @Allow('administer')
  @ApiOperation({ summary: 'Make a new secret; the old one signs too for a while' })
  @ApiOkResponse({ type: SigningSecretView })
  rotate(@Body() input: RotationInput): Promise<SigningSecretView> {
    return this.secrets.rotate(input);
  }
}
