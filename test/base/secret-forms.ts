const PEM = ["MIIEowIBAAKCAQEA".repeat(4), "q8Zr+/x9".repeat(8)];
export const pem = (lines = PEM) => ["-----BEGIN RSA PRIVATE KEY-----", ...lines, "-----END RSA PRIVATE KEY-----"];
const base64 = (text) => Buffer.from(text).toString("base64");

/** Made-up files. «…» marks what must be masked, and everything else must stay. */
export const FORMS: Record<string, string> = {
  "application.properties": `spring.datasource.password=«Xk9&mQz7(Lp2w»
db.password = «correct horse battery»
mail.pass: «sunshine»
jwt.secret=\${JWT_SECRET:«fallback»}
app.token=\${APP_TOKEN}
password.min-length=8
server.ssl.key-store=classpath:store.p12
server.ssl.key-store-password=«changeit»
ldap.password=«first» \\
  «second»
`,
  "pytest.toml": `env = [
    "SECRET_KEY = «beep beep»",
    "DEBUG = true",
]
`,
  "compose.yml": `services:
  db:
    environment:
      - MYSQL_ROOT_PASSWORD=«root»
      - "API_TOKEN=«two words»"
      - MYSQL_PASSWORD_FILE=/run/secrets/db
      - MYSQL_PASSWORD=\${DB_PASSWORD}
      - OTHER_PASSWORD=\${OTHER:-«letmein»}
      - NEEDED_PASSWORD=\${NEEDED:?set it first}
    secrets:
      - db_password
  cache:
    command: redis-server --requirepass «opensesame» --port 6379
    healthcheck: { test: ["CMD", "probe", "--password", "«tulip»"] }
    environment:
      DB_PASSWORD_PROD: «postgres» # for now
      STRIPE_KEY: «Xk93mQz7Lr7wAb12»
      SORT_KEY: created_at
      PASSWORD: &shared «daisy»
      OTHER_TOKEN: *shared
secrets:
  db_password:
    file: ./db.txt
`,
  "chart/values.yaml": `tls:
  key: |
${pem(PEM.map((line) => `«${line}»`))
  .map((line) => `    ${line}`)
  .join("\n")}
auth:
  existingSecret: shop-db
  password: >-
    «folded over»
    «two lines»
  rootPassword:
    «below»
  apiKeys:
  - «one»
  - "«two»"
  token: ""
  secret: "{{ .Values.secret }}"
  enabled: true
bundle: «${base64(pem().join("\n"))}»
`,
  "k8s/app.yaml": `kind: Deployment
env:
  - name: DB_PASSWORD
    value: «orchid»
  - value: "«lily»"
    name: API_TOKEN
  - name: SMTP_PASSWORD
    valueFrom:
      secretKeyRef: { name: mail, key: password }
  - name: LOG_LEVEL
    value: debug
args:
  - --client-secret
  - «poppy»
---
data:
  anything: «${base64("hunter2")}»
stringData:
  config.yaml: |
    «dsn: somewhere»
  other: "«plain»"
kind: Secret
metadata:
  name: shop
---
kind: ConfigMap
data:
  colour: blue
`,
  "k8s/secret.json": '{"kind": "Secret", "data": {"a": "«b25l»", "b": "«dHdv»"}, "type": "Opaque"}',
  ".github/workflows/ci.yml":
    "permissions:\n  id-token: write\nenv:\n  TOKEN: ${{ secrets.TOKEN }}\n  key: npm-cache-v1\n",
  "package.json": '{"dependencies": {"registry-auth-token": "^5.0.2", "js-tokens": "4.0.0"}}',
  ".npmrc": "//registry.corp/:_authToken=«3f9a7c1e-52bd-4e08»\n//registry.corp/:_auth=«ZGVwbG95OlhrOTNtUXo3THA2dw==»\n",
  "prod.tfvars": 'db_password                        = "«violet»"\nregion = "eu-west-1"\n',
  "main.tf": 'variable "db_password" {\n  type    = string\n  default = "«aster»"\n}\npassword = var.db_password\n',
  "terraform.tfstate": '{"outputs":{"db_password":{"value":"«peony»","sensitive":true},"port":{"value":"5432"}}}',
  "settings.xml": `<server><username>ci</username><password>«maple»</password><passphrase>\${env.PHRASE}</passphrase></server>
<property name="password" value="«birch»"/><add value="«cedar»" key="ApiKey"/><add key="Colour" value="blue"/>
<entry key="db.password">«alder»</entry><key>ClientSecret</key>
<string>«rowan»</string><Resource user="sa" password="«hazel»"/>
`,
  "appsettings.json":
    '{"Db":"Server=db;Uid=sa;Pwd=«larch»;Port=1","Jwt":{"Secret":"«a long \\" phrase»"},"tokens":["«a1b»"]}',
  "postman.json": '{"values":[{"key":"api_token","value":"«fern»"},{"key":"host","value":"shop"}]}',
  "my.ini": "[client]\nuser      = root\npassword  = «moss»\n",
  "app/signing.gradle": 'storePassword "«larch»"\ncredentials {\n  username "ci"\n  password \'«rowan»\'\n}\n',
  "app/options.go":
    'type Options struct {\n\tPassword string `env:"PW" envDefault:"«alder7»"`\n\tHost string `default:"db"`\n}\n',
  "redis.conf": "requirepass «clover»\nport 6379\n",
  "nginx.conf": "location / {\n  proxy_pass backend;\n}\n",
  Dockerfile:
    "FROM x\nENV DB_PASSWORD «thyme»\nENV A_TOKEN=«sage» MODE=fast\nARG NPM_TOKEN\nRUN login --password-stdin now\n",
  "deploy.sh": `mysql -u root -p«basil» db
curl -u admin:«mint» https://shop.test
sshpass -p '«dill»' ssh host
PGPASSWORD=«chive» psql -p 5432
export API_KEY="$FROM_VAULT" TOKEN=$(cat token.txt)
mysql -p"$PASSWORD" && mkdir -p out
`,
  "init.sql":
    "CREATE USER a IDENTIFIED BY '«cumin»';\nCREATE ROLE b WITH PASSWORD '«anise»';\nSELECT password FROM users;\n",
  "accessKeys.csv": 'Keys of March\n\nUser,Secret access key,Note\n"Lee, Ann",«r7Zx9Qm3/Lk2»,first\n',
  "logins.csv": '"Name, in full",note,password\nAnn,a;b,«sorrel;77»\nBo,"two\nlines, or more",«caraway8»\n',
  "prices.csv": "sep=;\nname;price;password\nAnn;1,50;«lovage,42»\nBo;a, b, c, d, e, f, g;«tarragon3»\n",
  "staff.tsv": "name\tpassword\nLee, Ann\t«marjoram5»\n",
  "titled.csv": "Password\nrule,least,most\nlength,12,64\n",
  "secrets/db_password.txt": "«nutmeg»\n",
  "settings.py": `SECRET_KEY = '«django-insecure-9x#k2$m(q7z!l0p^w4r&t8v)b1n*c5h=d3j+f6g%s»'
DATABASES = {"default": {"USER": "shop", "PASSWORD": "«shop»"}}
EMAIL_HOST_PASSWORD = os.environ["EMAIL_PASSWORD"]
`,
  "wp-config.php": "<?php\ndefine( 'DB_PASSWORD', '«ginger»' );\ndefine('DB_NAME', 'shop');\n",
  "db.py": `PW = os.environ.get('DB_PASSWORD', '«secret»')
KEY = os.getenv("API_TOKEN") or "«devtoken»"
def connect(user="shop", password="«swordfish»", token=None): ...
login(password=password, token=self.token2, key="created_at")
PASSWORD_FIELD = "password"
`,
  "db.ts": `const secret = process.env.JWT_SECRET ?? "«keyboard cat»";
const apiKey =
  "«k8Jd02nLq7XwPp41»";
const labels = { password: "Enter your password", token: "refresh_token" };
const kind = isNew ? "password" : "text";
`,
  "Db.java": 'source.setPassword("«Tr0ub4dor»");\nprops.put("password", "«hunter2»");\nform.get("password", "");\n',
  "db.go": 'const dsn = "shop:«fennel»@tcp(db:3306)/shop"\nvar apiKey string = "«k8Jd02nLq7Xw»"\n',
  "lang/de.json": '{"password": "Passwort", "token": "Zugangsschlüssel"}',
  "README.md": "The password: see below, or run `DB_PASSWORD=«cress» make`.\n\n```yaml\npassword: «saffron»\n```\n",
  ".env.example": "PORT=3000\nDB_PASSWORD=«changeme»\nAPI_KEY=\nSMTP_PASSWORD=<your password>\n",
};

export const ENV_FORM = `# «old one was tulip»
PORT=«3000»
export URL=«"http://cart:7070" # the cart»
# OLD_KEY=«abc»
SAME=\${PORT}
EMPTY=
NOTE=«"first»
«c2Vjb25k=third"»
LAST=«1»
`;

export const plain = (marked) => marked.replace(/[«»]/g, "");
