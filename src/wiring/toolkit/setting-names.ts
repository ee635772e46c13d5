// What the name of a variable or a key says about its value.
import type { Setting } from "../findings.ts";
import type { Term } from "./term.ts";

/** Only the values of such settings are kept. */
export const NAMES_A_TOPIC =
  /^(?!.*(prefix|suffix|secret|passw|token)).*(topic|queue|channel|subject|exchange|routing|destination|stream|subscription)/i;
/** The names of settings that hold an address. The first group names what it is the address of. */
export const ADDRESS_SETTING = /^(.+?)[_.:-]?(?:base)?[_.-]?(addr(?:ess)?|host(?:name)?|ur[li]|endpoint)$/i;
/** Those too that hold one only if their value says so: `services.cart`, `CART_API`, `Urls:Cart`. */
export const MAY_NAME_A_SERVICE =
  /(addr(ess)?|host(name)?|ur[li]|endpoint|service|svc|api|server|gateway|backend|base_?path)$|(services?|ur[li]s|clients|apis|endpoints)[_.:]+[a-z-]+$/i;
/** The keys, and the variables that spell them, which the JVM's frameworks and their starters read themselves. */
export const READ_BY_FRAMEWORK =
  /^(%\w+\.)?(spring|management|eureka|zuul|feign|security|turbine|grpc[._]client|graphql|dgs|dubbo|axon|camel|camunda|zeebe|seata|xxl|apollo|keycloak|okta|otel|opentracing|jhipster|quarkus|stork|mp|micronaut|consul)[._]|[._]ribbon[._]|[/_]mp[-_]rest[/_]/i;

const HOLDS_SETTINGS = /(config(uration)?(Service)?|cfg|conf|settings|options|opts|prop(ertie)?s|^env(ironment)?)$/i;
const HOLDS_TOPICS = /(topic|queue|subject|channel|routing_?key)s?(_?names?)?$/i;
const LONGEST_PATH = 4;
const LONGEST_ENDING = 6;

/** What `APP_ORDER_TOPIC`, `Kafka:OrderTopic` and `order.topic` share. */
export const endingKey = (name: string): string => `setting ending ${name.replace(/[^a-z\d]/gi, "").toLowerCase()}`;

export function endingKeysOf(name: string): string[] {
  const parts = name.split(/[_.:]+/).slice(-LONGEST_ENDING);
  return parts
    .map((_, at) => parts.slice(at).join("."))
    .flatMap((one) => (NAMES_A_TOPIC.test(one) ? endingKey(one) : []));
}

/**
 * Libraries fill objects from configuration in countless ways, but all keep the names: `cfg.Kafka.OrderTopic` is the
 * setting that ends in `kafka.order-topic`. `Topics.OrderMade` from a package that is not here goes by its name too.
 */
export function settingSpeltBy(term: Term): Setting | undefined {
  const path: string[] = [];
  for (let link: Term | undefined = term; link?.receiver && path.length < LONGEST_PATH; link = link.receiver) {
    if (link.args.length > 0) return undefined;
    if (!/^(Current)?Value$/.test(link.name)) path.unshift(link.name.replace(/^get(?=[A-Z])/, ""));
    const holder = link.receiver.name;
    const isConstant =
      link === term && HOLDS_TOPICS.test(holder) && /^[A-Z](?!ame$)/.test(link.name) && /^[A-Z]/.test(holder);
    if (isConstant) return { thing: "config", name: `${holder}.${link.name}` };
    if (!HOLDS_SETTINGS.test(holder)) continue;
    const name = path.join(".");
    return NAMES_A_TOPIC.test(name) || MAY_NAME_A_SERVICE.test(name) ? { thing: "config", name } : undefined;
  }
  return undefined;
}
