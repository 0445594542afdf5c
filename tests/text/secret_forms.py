"""Made-up texts on both sides. «…» marks what has to go, and the fields get random values."""

SECRET = r"""
SECRET_KEY_BASE=«{hex}»
API_KEY_PROD=«{hex}»
API_KEY_STRIPE=«{b62}»
MYSQL_PWD=«{word}»
DB_PASS: «{word}»
DB_PASSWORD=«--Xk9mP2vL7q»
API_KEYS=«{hex},{b62}»
DB_PASSWORD='«aB3{{xY}}9zQ!w»'
DB_PASSWORD=«aB3&x=Y9zQ!w»
password: «Xk9(mP2$vL7q[»
Use «{word}» as the password for staging.
Use `«{hex}»` as the staging API key.
Log in to staging with admin / «{word}».
the password should be «{word}»
process.env.API_KEY || "«{hex}»"
{{"name": "API_KEY", "value": "«{hex}»"}}
<add key="ApiKey" value="«{hex}»"/>
postgres://postgres:«postgres»@db.example.com/shop
DB_PASSWORD_READER=«{word}»
API key: «{hex}»
my API key is «{hex}».
my access token is «{uuid}», keep it
the password is `«{word}»`
The password for the staging db is «{word}»
I changed the password to «{word}» today
the password is «correct-horse-battery-staple»
**Password:** «{word}»
**Password**: «{word}»
| password | «{hex}» |
password       = "«{word}»"
password = «{word}»
password: "«my secret pass 1»"
password=«correct_horse_9»
  password: «swordfish»
api_key: str = "«{hex}»"
const apiKey: string = '«{b62}»';
var clientSecret string = "«{b62}»"
token := "«{b62}»"
'password' => '«{word}»'
os.environ["API_KEY"] = "«{hex}»"
os.Setenv("API_KEY", "«{hex}»")
define('DB_PASSWORD', '«{word}»');
{{\"password\": \"«{word}»\"}}
{{"key": "«{b62}»"}}
<password>«{word}»</password>
spring.datasource.password=«{word}»
//registry.npmjs.org/:_authToken=«{uuid}»
ENV API_TOKEN «{hex}»
AWS_SECRET_ACCESS_KEY=«{b64}»
aws configure set aws_secret_access_key «{b64}»
machine example.com login ada password «hunter2go»
X-Api-Key: «{b62}»
Cookie: sessionid=«{hex}»; theme=dark
Authorization: Basic «{b64}»
Authorization: «{hex}»
headers = {{"Authorization": "Token «{hex}»"}}
mysql -u root -p«{word}»
mysqldump -h db -p'«{word}»' shop
sshpass -p «{word}» ssh host
docker login -u ada -p «{word}» registry
redis-cli -h cache -a «{word}» ping
echo «{word}» | docker login --password-stdin
psql --password "«{word}»"
CREATE USER app WITH PASSWORD '«{word}»'
CREATE USER app IDENTIFIED BY '«{word}»';
postgres://app:«ab/cd+{word}»@db/shop
redis://:«{word}»@cache:6379 and ada@example.com
https://«{hex}»@o1.ingest.example.com/2
AccountName=shop;AccountKey=«{b62}==»;EndpointSuffix=core
Server=db;User Id=sa;Pwd=«{word}»;
https://x.test/blob?sv=2&sig=«{b62}»&se=3
https://discord.com/api/webhooks/123456/«{b62}»
«GOCSPX-{b62}»
«gsk_{b62}»
«dckr_pat_{b62}»
«shpat_{hex}»
«sk-{b62}»
«sk-proj-{b62}_{b62}»
«sk-or-v1-{hex}{hex}»
«xai-{b62}»
«hf_{b62}»
«SG.{b62}.{b62}»
«dop_v1_{hex}»
«hvs.{b62}»
«lin_api_{b62}»
«123456789:AA{b62}»
"first line\n«ghp_{b62}»"
""".strip().splitlines()
SECRET += ["here is my api key\n«{b62}»"]
SECRET += ["Here is my API key:\n\n«{b62}»", "- name: DB_PASSWORD\n  value: «{word}»"]

ORDINARY = r"""
CORS_ALLOW_CREDENTIALS=true
REQUIRE_PASSWORD=false
Use the token `--color-bg2` for cards.
Use postgres://postgres:postgres@localhost/test in tests.
Use zxcvbn4 as the password checker, and $DB_PW2 as the password.
Use {hex} as the cache key.
Test the login flow on Chrome / iPhone15 before a release.
Use `TEST_USER1_PASSWORD` as the password, and zxcvbn4 as the password-strength checker.
AWS_SECRET_ACCESS_KEY=${{R2_S3_KEY}}
DB_PASSWORD=$E2E_DB_PWD_V2
const token = i18n.t(msgId)
secret = b64.b64decode(s3Cfg)
The API key must be `X-Api-Key`.
Rename api_key -> apiKeyV2 everywhere.
process.env.API_KEY || "development"
the password should be bcrypt-hashed
GOOGLE_APPLICATION_CREDENTIALS=./sa.json
GOOGLE_APPLICATION_CREDENTIALS=keys/sa-2024.json
SSH_KEY=~/.ssh/id_ed25519
PRIVATE_KEY=/etc/ssl/private/site2024.key
PASSWORD_FILE=/run/secrets/db
PWD=/home/ada/shop
TOKEN_URL="https://example.com/token"
TOKEN_TTL="3600"
ACCESS_TOKEN_EXPIRE_MINUTES=1440
PASSWORD_MIN_LENGTH=12
PASSWORD_HASHER=argon2id
API_KEY_HEADER="X-Api-Key"
SECRET_NAME=prod-db-2024
BYPASS_CACHE="true"
MONKEY_PATCH="gevent"
KEYBOARD_LAYOUT=de-latin1
EOS_TOKEN="end_of_text"
FEATURE_KEY=enable-new-checkout-flow
PUBLIC_KEY={b62}
the cache key is {hex}
next_page_token={b62}
commit {hex}
session_id={uuid}
The token is base64-encoded
The password is SHA256-hashed, and the API key is 32-character hex.
The password is wrong!
The secret is stored in 1Password.
The API key is `STRIPE_API_KEY`
token: OAuth2
Authorization: Basic authentication
Authorization: Bearer YOUR_ACCESS_TOKEN
Authorization: Bearer $TOKEN
the branch sk-1234-fix-cart-rounding
the branch sk-1234-fix-s3-v2-e2e-i18n
npm_config_registry_for_the_mirror and hf_hub_download_with_retries
parse(token="comma")
password: string
password: Optional[str] = None
password = request.form["password"]
api_key = os.getenv("API_KEY", "default")
secret = b64decode(encoded)
fetch(url, {{credentials: "include"}})
{{"password": "Enter your password"}}
PASSWORD = "password"
password: ${{{{ secrets.DB_PASSWORD }}}}
API_KEY=your-api-key-here
ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
postgres://user:password@localhost/db
postgres://app:${{DB_PASSWORD}}@db/shop
https://registry.example.com:443/@scope/package
mysql -u root -p shop
mysql -u root -p$MYSQL_PWD
docker run --name mysql -p3306:3306 mysql
mkdir -p build2024 && ssh -p2222 host
AKIA[0-9A-Z]{{16}}
ghp_[A-Za-z0-9]{{36}}
API_KEY=\w+
password\s*=\s*"[^"]+"
password = ".+"
login --token=*
--- PASS: TestRound2 (0.00s)
TOKEN=`cat token.txt`
Pass `strict_roots=False` to turn it off
Token: "#f8f8f2"
def load(private_key: Ed25519PrivateKey)
a library identified by 'name'
""".strip().splitlines()
ORDINARY += ["Fix the refresh token\n{hex}0badf00d"]
