export { ChannelInput, ChannelTestResult, ChannelView } from './channels/channel.dto';
export { Channels } from './channels/channels';
export { DeliveryError } from './delivery-error';
export { DeliveryApiModule, DeliveryHandlersModule, DeliveryModule } from './delivery.module';
export type { HttpResponse } from './http/exchange';
export { UrlField } from './http/http-fields';
export { HttpModule, InternalHttp, OutboundHttp } from './http/http.module';
export { checkMessage } from './messages/check-message';
export { invitationUid, type Inviter } from './messages/invitation-uid';
export { LocaleField } from './messages/locale';
export { MESSAGE_OPTIONS, MessageHandler } from './messages/message-handler';
export {
  MESSAGE_HANDLER,
  MessageFields,
  readMessagePayload,
  unwrapMessage,
} from './messages/message-payload';
export { addressedTo, addresseesOf, othersIn, recipientsIn } from './messages/recipients';
export { PayloadFactsModule, registerPayloadFacts } from './payload-facts';
export { MASK } from './secrecy';
export { messageTarget } from './targets';
export { HTTP_HANDLER } from './webhooks/http-payload';
export { mapHttpSecrets, redactHttpPayload } from './webhooks/http-secrets';
export { RotationInput, SigningSecretQuery, SigningSecretView } from './webhooks/signing-secrets';
