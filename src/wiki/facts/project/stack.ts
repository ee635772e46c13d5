import { posix } from "node:path";
import { parse } from "jsonc-parser";
import { isJsonObject } from "../../../base/json.ts";
import { objectOf } from "../../../base/json-values.ts";

/** What a colleague would name, and the packages or images that show it. Frameworks come first, then what they talk to. */
const STACK: Record<string, string> = {
  Rails: "rails railties",
  Sinatra: "sinatra",
  Laravel: "laravel/framework",
  Symfony: "symfony/framework-bundle",
  Slim: "slim/slim",
  Django: "django",
  "Django REST framework": "djangorestframework",
  Flask: "flask",
  FastAPI: "fastapi",
  "Spring Boot": "spring-boot-starter* org.springframework.boot",
  "Spring Cloud": "spring-cloud-*",
  Quarkus: "io.quarkus*",
  Ktor: "io.ktor*",
  "ASP.NET Core": "microsoft.net.sdk.web *.aspnetcore*",
  Phoenix: "phoenix",
  "Next.js": "next",
  Nuxt: "nuxt",
  SvelteKit: "@sveltejs/kit",
  Astro: "astro",
  "React Native": "react-native",
  React: "react",
  Vue: "vue",
  Svelte: "svelte",
  Angular: "@angular/core",
  Flutter: "flutter",
  Electron: "electron",
  NestJS: "@nestjs/core",
  Express: "express",
  Fastify: "fastify",
  Koa: "koa",
  Hono: "hono",
  Gin: "github.com/gin-gonic/gin",
  Echo: "github.com/labstack/echo*",
  Fiber: "github.com/gofiber/fiber*",
  chi: "github.com/go-chi/chi*",
  "gorilla/mux": "github.com/gorilla/mux",
  Axum: "axum",
  "Actix Web": "actix-web",
  "socket.io": "socket.io socket.io-client python-socketio flask-socketio",
  gRPC: "grpc grpcio* grpc.* @grpc/grpc-js google.golang.org/grpc io.grpc tonic",
  Thrift: "thrift libthrift github.com/apache/thrift",
  GraphQL: "graphql graphene* strawberry-graphql github.com/99designs/gqlgen",
  tRPC: "@trpc/server",
  PostgreSQL: "postgres postgresql pg psycopg* asyncpg npgsql* github.com/lib/pq github.com/jackc/pgx* tokio-postgres",
  MySQL: "mysql mysql2 mariadb mysqlclient pymysql mysql-connector* github.com/go-sql-driver/mysql",
  SQLite: "sqlite3 */sqlite3 better-sqlite3 libsql rusqlite aiosqlite github.com/mattn/go-sqlite3",
  MongoDB: "mongo mongodb mongoose pymongo mongoid go.mongodb.org/*",
  Redis:
    "redis ioredis valkey predis/predis stackexchange.redis jedis github.com/redis/go-redis* github.com/go-redis/*",
  Elasticsearch: "elasticsearch @elastic/elasticsearch opensearch",
  Kafka: "kafka kafkajs kafka-* *-kafka confluent.kafka github.com/ibm/sarama github.com/segmentio/kafka-go rdkafka",
  RabbitMQ: "rabbitmq amqplib pika bunny spring-boot-starter-amqp github.com/rabbitmq/*",
  NATS: "nats nats-py github.com/nats-io/nats.go",
  Celery: "celery",
  Sidekiq: "sidekiq",
  "Solid Queue": "solid_queue",
  BullMQ: "bullmq",
  Prisma: "@prisma/client",
  Drizzle: "drizzle-orm",
  TypeORM: "typeorm",
  Sequelize: "sequelize",
  Knex: "knex",
  SQLAlchemy: "sqlalchemy flask-sqlalchemy",
  JPA: "spring-boot-starter-data-jpa hibernate-core",
  "Entity Framework": "*.entityframeworkcore*",
  GORM: "gorm.io/gorm",
  Diesel: "diesel",
  PyTorch: "torch",
  pandas: "pandas",
  NumPy: "numpy",
  LangChain: "langchain* @langchain/core",
  Tokio: "tokio",
  Vite: "vite",
  "Tailwind CSS": "tailwindcss",
};

const PATTERNS = Object.entries(STACK).map(([label, names]) => {
  const source = names.replaceAll(".", "\\.").replaceAll("*", ".*").replaceAll(" ", "|");
  return [label, new RegExp(`^(?:${source})$`)] as const;
});

export const STACK_ORDER = Object.keys(STACK);

const MANIFEST =
  /^(package\.json|composer\.json|go\.mod|Cargo\.toml|pyproject\.toml|Pipfile|requirements\.(txt|in)|Gemfile|pom\.xml|build\.gradle(\.kts)?|mix\.exs|pubspec\.yaml|.+\.csproj)$/;
/** Where each other kind of manifest writes a dependency's name. */
const NAMED =
  /<artifactId>([^<]+)|(?:Include|Sdk)="([^"]+)|\{:(\w+),|^\s*(?:gem |require |image: *)?["']?([\w./@-]+)(?=["']|\s*[=<>~![;:]|\s+v\d|\s*$)|["']([\w.-]+)(?:[:[<>=~][^"']*)?["']/g;
const NOT_A_DEPENDENCY = /^\s*(#|\/\/|<!--|(name|description|keywords|module)\b)|\/\/ indirect/;

export function isManifest(path: string): boolean {
  return MANIFEST.test(posix.basename(path));
}

/** The well-known things that a manifest depends on. */
export function stackOf(path: string, lines: readonly string[]): string[] {
  return stackNamed(path.endsWith(".json") ? dependenciesIn(lines.join("\n")) : namesIn(lines));
}

export function stackNamed(names: readonly string[]): string[] {
  const lower = names.map((name) => name.toLowerCase());
  return PATTERNS.flatMap(([label, pattern]) => (lower.some((name) => pattern.test(name)) ? label : []));
}

function dependenciesIn(json: string): string[] {
  const manifest: unknown = parse(json);
  if (!isJsonObject(manifest)) return [];
  const keysOf = (list: string) => Object.keys(objectOf(manifest[list]));
  // A bundled application lists its framework as a tool, and a library lists there what its tests try it with.
  const isLibrary = manifest.private !== true && (manifest.main ?? manifest.exports) !== undefined;
  return ["dependencies", "peerDependencies", "require", ...(isLibrary ? [] : ["devDependencies"])].flatMap(keysOf);
}

function namesIn(lines: readonly string[]): string[] {
  let isForDevelopment = false;
  return lines.flatMap((line) => {
    const table = /^\[+([^\]]+)\]/.exec(line)?.[1];
    if (table)
      isForDevelopment = !/^(project|packages|(.*\.)?dependencies)$/.test(table) || /dev|test|group/.test(table);
    if (isForDevelopment || NOT_A_DEPENDENCY.test(line)) return [];
    return [...line.slice(0, 500).matchAll(NAMED)].flatMap((match) => match.slice(1).filter(Boolean));
  });
}
