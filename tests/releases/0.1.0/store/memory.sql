BEGIN TRANSACTION;
CREATE TABLE captures (
    id TEXT PRIMARY KEY,
    scope TEXT NOT NULL,
    -- Not unique, since linking two projects may bring one key together twice.
    key TEXT NOT NULL,
    time TEXT NOT NULL,
    -- The curation run that took it up; NULL while it waits.
    run TEXT,
    body TEXT NOT NULL
);
INSERT INTO "captures" VALUES('71bf949c0ec50f69f8d55031','shop-a7003d0e0d31','516c78ddaaea9af5a0429e34c9ed26aa3dc95a78baa2bb215d6eb0747d8a0c66','2026-12-25T07:53:07.423960Z','a0ce2fa7ce7d5da3ece008f5','{"id":"71bf949c0ec50f69f8d55031","scope":"shop-a7003d0e0d31","time":"2026-12-25T07:53:07.423960Z","idempotencyKey":"516c78ddaaea9af5a0429e34c9ed26aa3dc95a78baa2bb215d6eb0747d8a0c66","source":"agent","title":"","prompt":"","summary":"","files":["README.md"],"commits":[],"gitSummary":"","tests":[],"notes":["Headings are in sentence case."],"candidates":[{"id":"655d1a72b9d13d8f2f39f88d","rev":"5fa7131c0202748525d4ff12","name":"","content":"Headings are in sentence case.","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":["README.md"],"commits":[],"captures":["71bf949c0ec50f69f8d55031"]},"anchors":[{"path":"README.md","symbol":null,"line":null,"lastLine":null,"commit":"d50a703e6187c52255a674ecee1bdfface30af47","seen":"2026-12-25T07:53:07.422076Z","code":"# Shop\n\nPrices are in euros.\nTax is added last.","shape":{"digest":"3f0354fe9c520d00","fileDigest":"ae807e391820cf2d","sketch":"Y5xob3amDk40XnyWYpcQ6ymg","before":"","after":"","siblings":"","signature":"","kind":"","repeated":false},"glob":false,"linked":null,"confirmed":[]}],"created":"2026-12-25T07:53:07.406497Z","updated":"2026-12-25T07:53:07.406497Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false}],"runId":null}');
INSERT INTO "captures" VALUES('34cbcd11ce0222097acf03a5','shop-a7003d0e0d31','scan:d03fc88dc95e2fe5ce39e08d19f567613eaec2177660336c61f5cac9f3f7b15d','2026-12-25T07:53:07.676126Z','14a436cbf5a794932a1f6804','{"id":"34cbcd11ce0222097acf03a5","scope":"shop-a7003d0e0d31","time":"2026-12-25T07:53:07.676126Z","idempotencyKey":"scan:d03fc88dc95e2fe5ce39e08d19f567613eaec2177660336c61f5cac9f3f7b15d","source":"scan","title":"Scan of shop at d50a703e6187","prompt":"","summary":"A shop.","files":["README.md","cart.py","old.go","tax.ts"],"commits":[],"gitSummary":"d50a703e6187 Change","tests":[],"notes":[],"candidates":[{"id":"76db8bbbc216b8d18d7b3912","rev":"866e6907f9d03e95ac2ef628","name":"","content":"`README.md` is the only manual.","description":"The manual","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"scan","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":["README.md"],"commits":[],"captures":["34cbcd11ce0222097acf03a5"]},"anchors":[{"path":"README.md","symbol":null,"line":null,"lastLine":null,"commit":"d50a703e6187c52255a674ecee1bdfface30af47","seen":"2026-12-25T07:53:07.669384Z","code":"# Shop\n\nPrices are in euros.\nTax is added last.","shape":{"digest":"3f0354fe9c520d00","fileDigest":"ae807e391820cf2d","sketch":"Y5xob3amDk40XnyWYpcQ6ymg","before":"","after":"","siblings":"","signature":"","kind":"","repeated":false},"glob":false,"linked":null,"confirmed":[]}],"created":"2026-12-25T07:53:07.645408Z","updated":"2026-12-25T07:53:07.645408Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false}],"runId":null}');
CREATE TABLE changelog (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    mark TEXT NOT NULL DEFAULT (lower(hex(randomblob(4)))),
    memory_id TEXT NOT NULL,
    scope TEXT NOT NULL,
    -- The memory's current revision from here on; NULL for a purge.
    head TEXT,
    -- For an edit by hand, the generation of MEMORY.md that it was made on.
    generation TEXT
);
INSERT INTO "changelog" VALUES(1,'e00d0704','9db7d37d2d9db5cc6b3f6bd3','shop-a7003d0e0d31','b731e3aa73d236822629da78',NULL);
INSERT INTO "changelog" VALUES(2,'be60228d','5cdbf7a29fb964eafb0cb6ec','global','cc359da11a25738db0c47b0c',NULL);
INSERT INTO "changelog" VALUES(3,'154807e0','5f6550ed5b5917a9410c8fb4','shop-a7003d0e0d31','f162243b74d03e9be2ac3f4c',NULL);
INSERT INTO "changelog" VALUES(4,'b8b8cf6d','f64c6ae5066a753cead06b90','shop-a7003d0e0d31','28d6d1461d788d95fa9d688d',NULL);
INSERT INTO "changelog" VALUES(5,'fcf0ad4f','2b38f6d0ed2fad360c4f95c7','shop-a7003d0e0d31','7cd7d62fc175efa1754d6bca',NULL);
INSERT INTO "changelog" VALUES(6,'7ddbf403','ac51bcc8b7cd4493214c32ed','shop-a7003d0e0d31','a05a4b36a623e86382aafea8',NULL);
INSERT INTO "changelog" VALUES(7,'cba4547e','76b94b2f72ddc1f36c97571f','shop-a7003d0e0d31','fb90d5462b7e48a02bba2336',NULL);
INSERT INTO "changelog" VALUES(8,'f0881085','eb42c562a75035bca825c0f7','shop-a7003d0e0d31','ff168f2130a728abeed4315d',NULL);
INSERT INTO "changelog" VALUES(9,'0ed8540e','76b94b2f72ddc1f36c97571f','shop-a7003d0e0d31','ec1cfa0eb679c22119c6906a',NULL);
INSERT INTO "changelog" VALUES(10,'f6078ccb','3a712420091079a3764edcf6','shop-a7003d0e0d31','590d7259f3f1abc3ddc20cc9',NULL);
INSERT INTO "changelog" VALUES(11,'6f7c293a','3a712420091079a3764edcf6','shop-a7003d0e0d31',NULL,NULL);
INSERT INTO "changelog" VALUES(12,'9fc7bc5a','bb300e2dd6d3dc02b585e94a','shop-a7003d0e0d31','ba86e34a0858202730ecee03','1-e00d0704');
INSERT INTO "changelog" VALUES(13,'424302cc','a6ff81accf025a51401107c1','shop-a7003d0e0d31','ce092bcbcf4b2f007a34c64d',NULL);
INSERT INTO "changelog" VALUES(14,'c2ce8821','73f1cc23c17a7d8ac10406ef','shop-a7003d0e0d31','17403f8363c744085683412e',NULL);
INSERT INTO "changelog" VALUES(15,'038d6f20','655d1a72b9d13d8f2f39f88d','shop-a7003d0e0d31','5fa7131c0202748525d4ff12',NULL);
INSERT INTO "changelog" VALUES(16,'728d72af','76db8bbbc216b8d18d7b3912','shop-a7003d0e0d31','866e6907f9d03e95ac2ef628',NULL);
INSERT INTO "changelog" VALUES(17,'db65dfe4','f64c6ae5066a753cead06b90','shop-a7003d0e0d31','fd71b5a00da89466357afebe',NULL);
INSERT INTO "changelog" VALUES(18,'c6f5b3ef','eb42c562a75035bca825c0f7','shop-a7003d0e0d31','09008ad57c7641f6f583ee2b',NULL);
INSERT INTO "changelog" VALUES(19,'6a923d04','eb42c562a75035bca825c0f7','shop-a7003d0e0d31','15af93a39d53d75e4166d875',NULL);
CREATE TABLE checkouts (
    root TEXT PRIMARY KEY,
    project_id TEXT NOT NULL,
    config_digest TEXT NOT NULL,
    first_commit TEXT
) WITHOUT ROWID;
INSERT INTO "checkouts" VALUES('/projects/shop','shop-a7003d0e0d31','809773e48703f618','d50a703e6187c52255a674ecee1bdfface30af47');
CREATE TABLE events (
    id TEXT PRIMARY KEY,
    scope TEXT NOT NULL,
    time TEXT NOT NULL,
    body TEXT NOT NULL
);
INSERT INTO "events" VALUES('a0ce2fa7ce7d5da3ece008f5','shop-a7003d0e0d31','2026-12-25T07:53:07.452102Z','{"id":"a0ce2fa7ce7d5da3ece008f5","kind":"curation","time":"2026-12-25T07:53:07.452102Z","summary":"1 saved","captureIds":["71bf949c0ec50f69f8d55031"],"curated":[{"captureId":"71bf949c0ec50f69f8d55031","outcome":"saved","id":"655d1a72b9d13d8f2f39f88d","proposal":null,"reason":null}],"report":null}');
INSERT INTO "events" VALUES('14a436cbf5a794932a1f6804','shop-a7003d0e0d31','2026-12-25T07:53:07.694135Z','{"id":"14a436cbf5a794932a1f6804","kind":"curation","time":"2026-12-25T07:53:07.694135Z","summary":"1 saved","captureIds":["34cbcd11ce0222097acf03a5"],"curated":[{"captureId":"34cbcd11ce0222097acf03a5","outcome":"saved","id":"76db8bbbc216b8d18d7b3912","proposal":null,"reason":null}],"report":null}');
INSERT INTO "events" VALUES('493224cf9aa04d9578ac2210','shop-a7003d0e0d31','2026-12-25T07:53:07.694497Z','{"id":"493224cf9aa04d9578ac2210","kind":"scan","time":"2026-12-25T07:53:07.694497Z","summary":"1 accepted and 0 rejected, from 4 files and 1 commit","captureIds":["34cbcd11ce0222097acf03a5"],"curated":[],"report":"/projects/store/runtime/shop-a7003d0e0d31/scan-reports/2026-12-25T075307-493224cf.json"}');
CREATE TABLE links (
    kind TEXT NOT NULL,
    target TEXT NOT NULL,
    scope TEXT NOT NULL,
    standing INTEGER NOT NULL,
    memory_id TEXT NOT NULL,
    PRIMARY KEY (kind, target, scope, standing, memory_id)
) WITHOUT ROWID;
INSERT INTO "links" VALUES('path','old.go','shop-a7003d0e0d31',1000645340391568125,'2b38f6d0ed2fad360c4f95c7');
INSERT INTO "links" VALUES('symbol','Legacy','shop-a7003d0e0d31',1000645340391568125,'2b38f6d0ed2fad360c4f95c7');
INSERT INTO "links" VALUES('path','cart.py','shop-a7003d0e0d31',1000645340391567974,'5f6550ed5b5917a9410c8fb4');
INSERT INTO "links" VALUES('symbol','total','shop-a7003d0e0d31',1000645340391567974,'5f6550ed5b5917a9410c8fb4');
INSERT INTO "links" VALUES('tag','kind:decision','shop-a7003d0e0d31',1000645340391567974,'5f6550ed5b5917a9410c8fb4');
INSERT INTO "links" VALUES('tag','money','shop-a7003d0e0d31',1000645340391567974,'5f6550ed5b5917a9410c8fb4');
INSERT INTO "links" VALUES('path','README.md','shop-a7003d0e0d31',1000645340391569486,'655d1a72b9d13d8f2f39f88d');
INSERT INTO "links" VALUES('mention','README','shop-a7003d0e0d31',712414964239857981,'76db8bbbc216b8d18d7b3912');
INSERT INTO "links" VALUES('mention','md','shop-a7003d0e0d31',712414964239857981,'76db8bbbc216b8d18d7b3912');
INSERT INTO "links" VALUES('path','README.md','shop-a7003d0e0d31',712414964239857981,'76db8bbbc216b8d18d7b3912');
INSERT INTO "links" VALUES('mention','make','shop-a7003d0e0d31',1356429710953836744,'9db7d37d2d9db5cc6b3f6bd3');
INSERT INTO "links" VALUES('mention','test','shop-a7003d0e0d31',1356429710953836744,'9db7d37d2d9db5cc6b3f6bd3');
INSERT INTO "links" VALUES('artifact','smoke.sh','shop-a7003d0e0d31',1000645340391569104,'a6ff81accf025a51401107c1');
INSERT INTO "links" VALUES('path','README.md','shop-a7003d0e0d31',1000645340391568204,'ac51bcc8b7cd4493214c32ed');
INSERT INTO "links" VALUES('path','tax.ts','shop-a7003d0e0d31',1001208290344991477,'f64c6ae5066a753cead06b90');
INSERT INTO "links" VALUES('symbol','vatFor','shop-a7003d0e0d31',1001208290344991477,'f64c6ae5066a753cead06b90');
CREATE TABLE look_alikes (
    id TEXT PRIMARY KEY,
    arrived_id TEXT NOT NULL,
    other_id TEXT NOT NULL
) WITHOUT ROWID;
CREATE TABLE memories (
    id TEXT PRIMARY KEY,
    scope TEXT NOT NULL,
    name TEXT NOT NULL,
    type TEXT NOT NULL,
    source TEXT NOT NULL,
    trust INTEGER NOT NULL,
    confidence REAL NOT NULL,
    importance INTEGER NOT NULL,
    pinned INTEGER NOT NULL,
    retired INTEGER NOT NULL,
    secret INTEGER NOT NULL,
    expires TEXT,
    updated TEXT NOT NULL,
    digest TEXT NOT NULL,
    heads INTEGER NOT NULL,
    uses INTEGER NOT NULL,
    snapshot TEXT NOT NULL
);
INSERT INTO "memories" VALUES('9db7d37d2d9db5cc6b3f6bd3','shop-a7003d0e0d31','run-make-test-before-you-push','project','manual',4,0.9,3,1,0,0,NULL,'2026-12-25T07:53:05.480785Z','903ca7f4647eddab2d312a50',1,0,'{"id":"9db7d37d2d9db5cc6b3f6bd3","rev":"b731e3aa73d236822629da78","name":"run-make-test-before-you-push","content":"Run `make test` before you push 北 🧭","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"manual","confidence":0.9,"importance":3,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T07:53:05.480785Z","updated":"2026-12-25T07:53:05.480785Z","expires":null,"retired":null,"supersededBy":null,"pinned":true,"protected":true,"localOnly":false,"holdsSecret":false}');
INSERT INTO "memories" VALUES('5cdbf7a29fb964eafb0cb6ec','global','i-prefer-short-commit-subjects','project','manual',4,0.9,3,1,0,0,NULL,'2026-12-25T07:53:05.830763Z','175bdb5d1129c9209d508c25',1,0,'{"id":"5cdbf7a29fb964eafb0cb6ec","rev":"cc359da11a25738db0c47b0c","name":"i-prefer-short-commit-subjects","content":"I prefer short commit subjects","description":"","tags":[],"type":"project","scope":"global","source":"manual","confidence":0.9,"importance":3,"provenance":{"branch":null,"commit":null,"files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T07:53:05.830763Z","updated":"2026-12-25T07:53:05.830763Z","expires":null,"retired":null,"supersededBy":null,"pinned":true,"protected":true,"localOnly":false,"holdsSecret":false}');
INSERT INTO "memories" VALUES('5f6550ed5b5917a9410c8fb4','shop-a7003d0e0d31','cents','feedback','agent',3,0.6,3,0,0,0,NULL,'2026-12-25T07:53:05.894108Z','8009ed49b128e0034c0dc932',1,1,'{"id":"5f6550ed5b5917a9410c8fb4","rev":"f162243b74d03e9be2ac3f4c","name":"cents","content":"Amounts are cents","description":"","tags":["money","kind:decision"],"type":"feedback","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":[],"commits":[],"captures":[]},"anchors":[{"path":"cart.py","symbol":"Cart.total","line":2,"lastLine":3,"commit":"d50a703e6187c52255a674ecee1bdfface30af47","seen":"2026-12-25T07:53:05.917585Z","code":"    def total(self):\n        return sum(x.price * x.count for x in self.lines)","shape":{"digest":"621d853982651c76","fileDigest":"26f4c44bdb0b976b","sketch":"H00WgyLZFoNEYgn4FoMOTgyW","before":"","after":"","siblings":"ab9127","signature":"d7c148b7863035e9","kind":"method","repeated":false},"glob":false,"linked":null,"confirmed":[]}],"created":"2026-12-25T07:53:05.894108Z","updated":"2026-12-25T07:53:05.894108Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false}');
INSERT INTO "memories" VALUES('2b38f6d0ed2fad360c4f95c7','shop-a7003d0e0d31','legacy','project','agent',3,0.6,3,0,0,0,'2999-01-01T00:00:00.000000Z','2026-12-25T07:53:06.045255Z','5d0dcefe9cc1d2c5a487cd9b',1,0,'{"id":"2b38f6d0ed2fad360c4f95c7","rev":"7cd7d62fc175efa1754d6bca","name":"legacy","content":"Only the night job posts","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":[],"commits":[],"captures":[]},"anchors":[{"path":"old.go","symbol":"Legacy","line":3,"lastLine":5,"commit":"d50a703e6187c52255a674ecee1bdfface30af47","seen":"2026-12-25T07:53:06.072132Z","code":"func Legacy(order Order) error {\n\treturn order.Post(ledger)\n}","shape":{"digest":"2ba6045ac2d7698f","fileDigest":"5dd58302b4d0d94b","sketch":"E5g8nDxxE5hDsyS8","before":"","after":"","siblings":"","signature":"0f971bc4adea9978","kind":"function","repeated":false},"glob":false,"linked":null,"confirmed":[]}],"created":"2026-12-25T07:53:06.045255Z","updated":"2026-12-25T07:53:06.045255Z","expires":"2999-01-01T00:00:00.000000Z","retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false}');
INSERT INTO "memories" VALUES('ac51bcc8b7cd4493214c32ed','shop-a7003d0e0d31','order','project','agent',3,0.6,3,0,0,0,NULL,'2026-12-25T07:53:06.124877Z','1dedba4bee4178d23bd8e3f1',1,0,'{"id":"ac51bcc8b7cd4493214c32ed","rev":"a05a4b36a623e86382aafea8","name":"order","content":"Customers complain otherwise","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":[],"commits":[],"captures":[]},"anchors":[{"path":"README.md","symbol":null,"line":3,"lastLine":4,"commit":"d50a703e6187c52255a674ecee1bdfface30af47","seen":"2026-12-25T07:53:06.134974Z","code":"Prices are in euros.\nTax is added last.","shape":{"digest":"26cbc9100b5da0bf","fileDigest":"ae807e391820cf2d","sketch":"aG92pg5ONF5iQnyWYpcQ6ymgYkI=","before":"Hv9jnA==","after":"","siblings":"","signature":"","kind":"code","repeated":false},"glob":false,"linked":null,"confirmed":[]}],"created":"2026-12-25T07:53:06.124877Z","updated":"2026-12-25T07:53:06.124877Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":true,"holdsSecret":false}');
INSERT INTO "memories" VALUES('76b94b2f72ddc1f36c97571f','shop-a7003d0e0d31','hourly','project','agent',3,0.6,3,0,1,0,NULL,'2026-12-25T07:53:06.287188Z','fe9e3d53dc1ddc5553296e6c',1,0,'{"id":"76b94b2f72ddc1f36c97571f","rev":"ec1cfa0eb679c22119c6906a","name":"hourly","content":"Tiles expire hourly","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T07:53:06.189441Z","updated":"2026-12-25T07:53:06.287188Z","expires":null,"retired":"2026-12-25T07:53:06.281589Z","supersededBy":"eb42c562a75035bca825c0f7","pinned":false,"protected":false,"localOnly":false,"holdsSecret":false}');
INSERT INTO "memories" VALUES('bb300e2dd6d3dc02b585e94a','shop-a7003d0e0d31','typed-by-hand','project','manual',4,0.9,3,1,0,0,NULL,'2026-12-25T07:53:06.941661Z','eb50cc6dbc3f7ecdb14a11e5',1,0,'{"id":"bb300e2dd6d3dc02b585e94a","rev":"ba86e34a0858202730ecee03","name":"typed-by-hand","content":"Typed by hand","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"manual","confidence":0.9,"importance":3,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T07:53:06.941661Z","updated":"2026-12-25T07:53:06.941661Z","expires":null,"retired":null,"supersededBy":null,"pinned":true,"protected":true,"localOnly":false,"holdsSecret":false}');
INSERT INTO "memories" VALUES('a6ff81accf025a51401107c1','shop-a7003d0e0d31','release','workflow','agent',3,0.6,3,0,0,0,NULL,'2026-12-25T07:53:07.024916Z','c63c24d435051f581a0e341e',1,1,'{"id":"a6ff81accf025a51401107c1","rev":"ce092bcbcf4b2f007a34c64d","name":"release","content":"schema_version: 1\ngoal: Release a new version\ntriggers: [ship it]\nsteps:\n  - {id: tag, run: git push --follow-tags, confirm: true}\nstop_conditions: [A test was skipped]\nreusable_scripts: [smoke.sh]\n","description":"","tags":[],"type":"workflow","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T07:53:07.024916Z","updated":"2026-12-25T07:53:07.024916Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false}');
INSERT INTO "memories" VALUES('73f1cc23c17a7d8ac10406ef','shop-a7003d0e0d31','spell-colour','project','import',3,0.6,3,0,0,0,NULL,'2026-12-25T07:53:07.278401Z','21eebf5f11320328b502f631',1,0,'{"id":"73f1cc23c17a7d8ac10406ef","rev":"17403f8363c744085683412e","name":"spell-colour","content":"Spell it colour","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"import","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":["stdin:1"],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T07:53:07.278401Z","updated":"2026-12-25T07:53:07.278401Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false}');
INSERT INTO "memories" VALUES('655d1a72b9d13d8f2f39f88d','shop-a7003d0e0d31','headings-in-sentence-case','project','agent',3,0.6,3,0,0,0,NULL,'2026-12-25T07:53:07.406497Z','f4e4712828eb668f429143b6',1,0,'{"id":"655d1a72b9d13d8f2f39f88d","rev":"5fa7131c0202748525d4ff12","name":"headings-in-sentence-case","content":"Headings are in sentence case.","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":["README.md"],"commits":[],"captures":["71bf949c0ec50f69f8d55031"]},"anchors":[{"path":"README.md","symbol":null,"line":null,"lastLine":null,"commit":"d50a703e6187c52255a674ecee1bdfface30af47","seen":"2026-12-25T07:53:07.422076Z","code":"# Shop\n\nPrices are in euros.\nTax is added last.","shape":{"digest":"3f0354fe9c520d00","fileDigest":"ae807e391820cf2d","sketch":"Y5xob3amDk40XnyWYpcQ6ymg","before":"","after":"","siblings":"","signature":"","kind":"","repeated":false},"glob":false,"linked":null,"confirmed":[]}],"created":"2026-12-25T07:53:07.406497Z","updated":"2026-12-25T07:53:07.406497Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false}');
INSERT INTO "memories" VALUES('76db8bbbc216b8d18d7b3912','shop-a7003d0e0d31','readme-md-only-manual','project','scan',2,0.6,3,0,0,0,NULL,'2026-12-25T07:53:07.645408Z','8a9edf05daad9a51438430a9',1,0,'{"id":"76db8bbbc216b8d18d7b3912","rev":"866e6907f9d03e95ac2ef628","name":"readme-md-only-manual","content":"`README.md` is the only manual.","description":"The manual","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"scan","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":["README.md"],"commits":[],"captures":["34cbcd11ce0222097acf03a5"]},"anchors":[{"path":"README.md","symbol":null,"line":null,"lastLine":null,"commit":"d50a703e6187c52255a674ecee1bdfface30af47","seen":"2026-12-25T07:53:07.669384Z","code":"# Shop\n\nPrices are in euros.\nTax is added last.","shape":{"digest":"3f0354fe9c520d00","fileDigest":"ae807e391820cf2d","sketch":"Y5xob3amDk40XnyWYpcQ6ymg","before":"","after":"","siblings":"","signature":"","kind":"","repeated":false},"glob":false,"linked":null,"confirmed":[]}],"created":"2026-12-25T07:53:07.645408Z","updated":"2026-12-25T07:53:07.645408Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false}');
INSERT INTO "memories" VALUES('f64c6ae5066a753cead06b90','shop-a7003d0e0d31','rounding','project','agent',3,0.6,5,0,0,0,NULL,'2026-12-25T07:53:08.085623Z','08779fc20753b1ca5c3f8ddb',1,0,'{"id":"f64c6ae5066a753cead06b90","rev":"fd71b5a00da89466357afebe","name":"rounding","content":"The tax office rounds down","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":5,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":[],"commits":[],"captures":[]},"anchors":[{"path":"tax.ts","symbol":"vatFor","line":1,"lastLine":3,"commit":"d50a703e6187c52255a674ecee1bdfface30af47","seen":"2026-12-25T07:53:05.994953Z","code":"export function vatFor(cents: number) {\n  return Math.floor(cents * 0.2);\n}","shape":{"digest":"d25c93d51107c592","fileDigest":"7d31fe44d1147f05","sketch":"B+8fVCtzVi4H718hPg0=","before":"","after":"","siblings":"","signature":"d630e8faa3f23ddd","kind":"function","repeated":false},"glob":false,"linked":null,"confirmed":[{"path":"tax.ts","symbol":"vatFor","line":1,"lastLine":3,"commit":"9a3cf9b251278c7ed83aaabb478b50be6b900474","seen":"2026-12-25T07:53:08.078310Z","code":"export function vatFor(cents: number) {\n  return Math.floor(cents * 0.21);\n}","shape":{"digest":"4fa34ccd7caa18a5","fileDigest":"1108e21bac0ed7f0","sketch":"B+8fVCtzVi4H718hRrQ=","before":"","after":"","siblings":"","signature":"d630e8faa3f23ddd","kind":"function","repeated":false}}]}],"created":"2026-12-25T07:53:05.971027Z","updated":"2026-12-25T07:53:08.085623Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false}');
INSERT INTO "memories" VALUES('eb42c562a75035bca825c0f7','shop-a7003d0e0d31','cdn','project','agent',3,0.6,3,0,0,0,NULL,'2026-12-25T07:53:10.699963Z','0971f22aa71b33386a190cd5',2,0,'{"id":"eb42c562a75035bca825c0f7","rev":"15af93a39d53d75e4166d875","name":"cdn","content":"The edge decides","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T07:53:06.252452Z","updated":"2026-12-25T07:53:10.699963Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false}');
CREATE TABLE namesakes (memory_id TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE parents (
    memory_id TEXT NOT NULL,
    parent TEXT NOT NULL,
    PRIMARY KEY (memory_id, parent)
) WITHOUT ROWID;
INSERT INTO "parents" VALUES('76b94b2f72ddc1f36c97571f','fb90d5462b7e48a02bba2336');
INSERT INTO "parents" VALUES('eb42c562a75035bca825c0f7','ff168f2130a728abeed4315d');
INSERT INTO "parents" VALUES('f64c6ae5066a753cead06b90','28d6d1461d788d95fa9d688d');
CREATE TABLE project_keys (
    key TEXT NOT NULL,
    project_id TEXT NOT NULL,
    PRIMARY KEY (key, project_id)
) WITHOUT ROWID;
INSERT INTO "project_keys" VALUES('remote:example.invalid/acme/shop','shop-a7003d0e0d31');
CREATE TABLE projects (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    first_commit TEXT,
    merged_into TEXT
) WITHOUT ROWID;
INSERT INTO "projects" VALUES('shop-a7003d0e0d31','shop','d50a703e6187c52255a674ecee1bdfface30af47',NULL);
CREATE TABLE proposals (
    id TEXT PRIMARY KEY,
    scope TEXT NOT NULL,
    memory_id TEXT,
    fingerprint TEXT NOT NULL UNIQUE,
    -- NULL once rejected: the fingerprint alone keeps it from coming back.
    body TEXT
);
INSERT INTO "proposals" VALUES('6055ff74b32979b69c1fe2d8','global','5cdbf7a29fb964eafb0cb6ec','5dccac75373f79ea3a8ab82d','{"id":"6055ff74b32979b69c1fe2d8","scope":"global","reason":"A person wrote or confirmed this memory.","created":"2026-12-25T07:53:06.848338Z","before":{"id":"5cdbf7a29fb964eafb0cb6ec","rev":"cc359da11a25738db0c47b0c","name":"i-prefer-short-commit-subjects","content":"I prefer short commit subjects","description":"","tags":[],"type":"project","scope":"global","source":"manual","confidence":0.9,"importance":3,"provenance":{"branch":null,"commit":null,"files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T07:53:05.830763Z","updated":"2026-12-25T07:53:05.830763Z","expires":null,"retired":null,"supersededBy":null,"pinned":true,"protected":true,"localOnly":false,"holdsSecret":false},"after":{"id":"5cdbf7a29fb964eafb0cb6ec","rev":"cc359da11a25738db0c47b0c","name":"i-prefer-short-commit-subjects","content":"Long ones are fine","description":"","tags":[],"type":"project","scope":"global","source":"manual","confidence":0.9,"importance":3,"provenance":{"branch":null,"commit":null,"files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T07:53:05.830763Z","updated":"2026-12-25T07:53:05.830763Z","expires":null,"retired":null,"supersededBy":null,"pinned":true,"protected":true,"localOnly":false,"holdsSecret":false},"new":null}');
INSERT INTO "proposals" VALUES('f33b9e4d1c65c2b8ddec01db','shop-a7003d0e0d31',NULL,'c4c29762306dbf7afea4bbe3','{"id":"f33b9e4d1c65c2b8ddec01db","scope":"shop-a7003d0e0d31","reason":"The watcher saw that a note was written about the work.","created":"2026-12-25T07:53:07.985327Z","before":null,"after":null,"new":{"id":"b28c1742316f4dc24077cbe5","rev":"fdea1bbcb624a97d551e675e","name":"","content":"An empty cart is valid: checkout renders one.","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"watch","confidence":0.3,"importance":3,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":[],"commits":["d50a703e6187c52255a674ecee1bdfface30af47"],"captures":[]},"anchors":[],"created":"2026-12-25T07:53:07.957642Z","updated":"2026-12-25T07:53:07.957642Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false}}');
CREATE TABLE proposed_texts (
    proposal TEXT PRIMARY KEY,
    digest TEXT NOT NULL
) WITHOUT ROWID;
CREATE TABLE revisions (
    rev TEXT PRIMARY KEY,
    memory_id TEXT NOT NULL,
    -- 1 while a revision from elsewhere is held back as a suspected secret.
    held INTEGER NOT NULL DEFAULT 0,
    body TEXT NOT NULL
);
INSERT INTO "revisions" VALUES('b731e3aa73d236822629da78','9db7d37d2d9db5cc6b3f6bd3',0,'{"rev":"b731e3aa73d236822629da78","memoryId":"9db7d37d2d9db5cc6b3f6bd3","parents":[],"snapshot":{"id":"9db7d37d2d9db5cc6b3f6bd3","rev":"b731e3aa73d236822629da78","name":"run-make-test-before-you-push","content":"Run `make test` before you push 北 🧭","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"manual","confidence":0.9,"importance":3,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T07:53:05.480785Z","updated":"2026-12-25T07:53:05.480785Z","expires":null,"retired":null,"supersededBy":null,"pinned":true,"protected":true,"localOnly":false,"holdsSecret":false},"actor":"person","depth":0}');
INSERT INTO "revisions" VALUES('cc359da11a25738db0c47b0c','5cdbf7a29fb964eafb0cb6ec',0,'{"rev":"cc359da11a25738db0c47b0c","memoryId":"5cdbf7a29fb964eafb0cb6ec","parents":[],"snapshot":{"id":"5cdbf7a29fb964eafb0cb6ec","rev":"cc359da11a25738db0c47b0c","name":"i-prefer-short-commit-subjects","content":"I prefer short commit subjects","description":"","tags":[],"type":"project","scope":"global","source":"manual","confidence":0.9,"importance":3,"provenance":{"branch":null,"commit":null,"files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T07:53:05.830763Z","updated":"2026-12-25T07:53:05.830763Z","expires":null,"retired":null,"supersededBy":null,"pinned":true,"protected":true,"localOnly":false,"holdsSecret":false},"actor":"person","depth":0}');
INSERT INTO "revisions" VALUES('f162243b74d03e9be2ac3f4c','5f6550ed5b5917a9410c8fb4',0,'{"rev":"f162243b74d03e9be2ac3f4c","memoryId":"5f6550ed5b5917a9410c8fb4","parents":[],"snapshot":{"id":"5f6550ed5b5917a9410c8fb4","rev":"f162243b74d03e9be2ac3f4c","name":"cents","content":"Amounts are cents","description":"","tags":["money","kind:decision"],"type":"feedback","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":[],"commits":[],"captures":[]},"anchors":[{"path":"cart.py","symbol":"Cart.total","line":2,"lastLine":3,"commit":"d50a703e6187c52255a674ecee1bdfface30af47","seen":"2026-12-25T07:53:05.917585Z","code":"    def total(self):\n        return sum(x.price * x.count for x in self.lines)","shape":{"digest":"621d853982651c76","fileDigest":"26f4c44bdb0b976b","sketch":"H00WgyLZFoNEYgn4FoMOTgyW","before":"","after":"","siblings":"ab9127","signature":"d7c148b7863035e9","kind":"method","repeated":false},"glob":false,"linked":null,"confirmed":[]}],"created":"2026-12-25T07:53:05.894108Z","updated":"2026-12-25T07:53:05.894108Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false},"actor":"agent","depth":0}');
INSERT INTO "revisions" VALUES('28d6d1461d788d95fa9d688d','f64c6ae5066a753cead06b90',0,'{"rev":"28d6d1461d788d95fa9d688d","memoryId":"f64c6ae5066a753cead06b90","parents":[],"snapshot":{"id":"f64c6ae5066a753cead06b90","rev":"28d6d1461d788d95fa9d688d","name":"rounding","content":"The tax office rounds down","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":5,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":[],"commits":[],"captures":[]},"anchors":[{"path":"tax.ts","symbol":"vatFor","line":1,"lastLine":3,"commit":"d50a703e6187c52255a674ecee1bdfface30af47","seen":"2026-12-25T07:53:05.994953Z","code":"export function vatFor(cents: number) {\n  return Math.floor(cents * 0.2);\n}","shape":{"digest":"d25c93d51107c592","fileDigest":"7d31fe44d1147f05","sketch":"B+8fVCtzVi4H718hPg0=","before":"","after":"","siblings":"","signature":"d630e8faa3f23ddd","kind":"function","repeated":false},"glob":false,"linked":null,"confirmed":[]}],"created":"2026-12-25T07:53:05.971027Z","updated":"2026-12-25T07:53:05.971027Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false},"actor":"agent","depth":0}');
INSERT INTO "revisions" VALUES('7cd7d62fc175efa1754d6bca','2b38f6d0ed2fad360c4f95c7',0,'{"rev":"7cd7d62fc175efa1754d6bca","memoryId":"2b38f6d0ed2fad360c4f95c7","parents":[],"snapshot":{"id":"2b38f6d0ed2fad360c4f95c7","rev":"7cd7d62fc175efa1754d6bca","name":"legacy","content":"Only the night job posts","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":[],"commits":[],"captures":[]},"anchors":[{"path":"old.go","symbol":"Legacy","line":3,"lastLine":5,"commit":"d50a703e6187c52255a674ecee1bdfface30af47","seen":"2026-12-25T07:53:06.072132Z","code":"func Legacy(order Order) error {\n\treturn order.Post(ledger)\n}","shape":{"digest":"2ba6045ac2d7698f","fileDigest":"5dd58302b4d0d94b","sketch":"E5g8nDxxE5hDsyS8","before":"","after":"","siblings":"","signature":"0f971bc4adea9978","kind":"function","repeated":false},"glob":false,"linked":null,"confirmed":[]}],"created":"2026-12-25T07:53:06.045255Z","updated":"2026-12-25T07:53:06.045255Z","expires":"2999-01-01T00:00:00.000000Z","retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false},"actor":"agent","depth":0}');
INSERT INTO "revisions" VALUES('a05a4b36a623e86382aafea8','ac51bcc8b7cd4493214c32ed',0,'{"rev":"a05a4b36a623e86382aafea8","memoryId":"ac51bcc8b7cd4493214c32ed","parents":[],"snapshot":{"id":"ac51bcc8b7cd4493214c32ed","rev":"a05a4b36a623e86382aafea8","name":"order","content":"Customers complain otherwise","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":[],"commits":[],"captures":[]},"anchors":[{"path":"README.md","symbol":null,"line":3,"lastLine":4,"commit":"d50a703e6187c52255a674ecee1bdfface30af47","seen":"2026-12-25T07:53:06.134974Z","code":"Prices are in euros.\nTax is added last.","shape":{"digest":"26cbc9100b5da0bf","fileDigest":"ae807e391820cf2d","sketch":"aG92pg5ONF5iQnyWYpcQ6ymgYkI=","before":"Hv9jnA==","after":"","siblings":"","signature":"","kind":"code","repeated":false},"glob":false,"linked":null,"confirmed":[]}],"created":"2026-12-25T07:53:06.124877Z","updated":"2026-12-25T07:53:06.124877Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":true,"holdsSecret":false},"actor":"agent","depth":0}');
INSERT INTO "revisions" VALUES('fb90d5462b7e48a02bba2336','76b94b2f72ddc1f36c97571f',0,'{"rev":"fb90d5462b7e48a02bba2336","memoryId":"76b94b2f72ddc1f36c97571f","parents":[],"snapshot":{"id":"76b94b2f72ddc1f36c97571f","rev":"fb90d5462b7e48a02bba2336","name":"hourly","content":"Tiles expire hourly","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T07:53:06.189441Z","updated":"2026-12-25T07:53:06.189441Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false},"actor":"agent","depth":0}');
INSERT INTO "revisions" VALUES('ff168f2130a728abeed4315d','eb42c562a75035bca825c0f7',0,'{"rev":"ff168f2130a728abeed4315d","memoryId":"eb42c562a75035bca825c0f7","parents":[],"snapshot":{"id":"eb42c562a75035bca825c0f7","rev":"ff168f2130a728abeed4315d","name":"cdn","content":"The CDN decides","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T07:53:06.252452Z","updated":"2026-12-25T07:53:06.252452Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false},"actor":"agent","depth":0}');
INSERT INTO "revisions" VALUES('ec1cfa0eb679c22119c6906a','76b94b2f72ddc1f36c97571f',0,'{"rev":"ec1cfa0eb679c22119c6906a","memoryId":"76b94b2f72ddc1f36c97571f","parents":["fb90d5462b7e48a02bba2336"],"snapshot":{"id":"76b94b2f72ddc1f36c97571f","rev":"ec1cfa0eb679c22119c6906a","name":"hourly","content":"Tiles expire hourly","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T07:53:06.189441Z","updated":"2026-12-25T07:53:06.287188Z","expires":null,"retired":"2026-12-25T07:53:06.281589Z","supersededBy":"eb42c562a75035bca825c0f7","pinned":false,"protected":false,"localOnly":false,"holdsSecret":false},"actor":"agent","depth":1}');
INSERT INTO "revisions" VALUES('ba86e34a0858202730ecee03','bb300e2dd6d3dc02b585e94a',0,'{"rev":"ba86e34a0858202730ecee03","memoryId":"bb300e2dd6d3dc02b585e94a","parents":[],"snapshot":{"id":"bb300e2dd6d3dc02b585e94a","rev":"ba86e34a0858202730ecee03","name":"typed-by-hand","content":"Typed by hand","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"manual","confidence":0.9,"importance":3,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T07:53:06.941661Z","updated":"2026-12-25T07:53:06.941661Z","expires":null,"retired":null,"supersededBy":null,"pinned":true,"protected":true,"localOnly":false,"holdsSecret":false},"actor":"person","depth":0}');
INSERT INTO "revisions" VALUES('ce092bcbcf4b2f007a34c64d','a6ff81accf025a51401107c1',0,'{"rev":"ce092bcbcf4b2f007a34c64d","memoryId":"a6ff81accf025a51401107c1","parents":[],"snapshot":{"id":"a6ff81accf025a51401107c1","rev":"ce092bcbcf4b2f007a34c64d","name":"release","content":"schema_version: 1\ngoal: Release a new version\ntriggers: [ship it]\nsteps:\n  - {id: tag, run: git push --follow-tags, confirm: true}\nstop_conditions: [A test was skipped]\nreusable_scripts: [smoke.sh]\n","description":"","tags":[],"type":"workflow","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T07:53:07.024916Z","updated":"2026-12-25T07:53:07.024916Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false},"actor":"agent","depth":0}');
INSERT INTO "revisions" VALUES('17403f8363c744085683412e','73f1cc23c17a7d8ac10406ef',0,'{"rev":"17403f8363c744085683412e","memoryId":"73f1cc23c17a7d8ac10406ef","parents":[],"snapshot":{"id":"73f1cc23c17a7d8ac10406ef","rev":"17403f8363c744085683412e","name":"spell-colour","content":"Spell it colour","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"import","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":["stdin:1"],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T07:53:07.278401Z","updated":"2026-12-25T07:53:07.278401Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false},"actor":"agent","depth":0}');
INSERT INTO "revisions" VALUES('5fa7131c0202748525d4ff12','655d1a72b9d13d8f2f39f88d',0,'{"rev":"5fa7131c0202748525d4ff12","memoryId":"655d1a72b9d13d8f2f39f88d","parents":[],"snapshot":{"id":"655d1a72b9d13d8f2f39f88d","rev":"5fa7131c0202748525d4ff12","name":"headings-in-sentence-case","content":"Headings are in sentence case.","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":["README.md"],"commits":[],"captures":["71bf949c0ec50f69f8d55031"]},"anchors":[{"path":"README.md","symbol":null,"line":null,"lastLine":null,"commit":"d50a703e6187c52255a674ecee1bdfface30af47","seen":"2026-12-25T07:53:07.422076Z","code":"# Shop\n\nPrices are in euros.\nTax is added last.","shape":{"digest":"3f0354fe9c520d00","fileDigest":"ae807e391820cf2d","sketch":"Y5xob3amDk40XnyWYpcQ6ymg","before":"","after":"","siblings":"","signature":"","kind":"","repeated":false},"glob":false,"linked":null,"confirmed":[]}],"created":"2026-12-25T07:53:07.406497Z","updated":"2026-12-25T07:53:07.406497Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false},"actor":"agent","depth":0}');
INSERT INTO "revisions" VALUES('866e6907f9d03e95ac2ef628','76db8bbbc216b8d18d7b3912',0,'{"rev":"866e6907f9d03e95ac2ef628","memoryId":"76db8bbbc216b8d18d7b3912","parents":[],"snapshot":{"id":"76db8bbbc216b8d18d7b3912","rev":"866e6907f9d03e95ac2ef628","name":"readme-md-only-manual","content":"`README.md` is the only manual.","description":"The manual","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"scan","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":["README.md"],"commits":[],"captures":["34cbcd11ce0222097acf03a5"]},"anchors":[{"path":"README.md","symbol":null,"line":null,"lastLine":null,"commit":"d50a703e6187c52255a674ecee1bdfface30af47","seen":"2026-12-25T07:53:07.669384Z","code":"# Shop\n\nPrices are in euros.\nTax is added last.","shape":{"digest":"3f0354fe9c520d00","fileDigest":"ae807e391820cf2d","sketch":"Y5xob3amDk40XnyWYpcQ6ymg","before":"","after":"","siblings":"","signature":"","kind":"","repeated":false},"glob":false,"linked":null,"confirmed":[]}],"created":"2026-12-25T07:53:07.645408Z","updated":"2026-12-25T07:53:07.645408Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false},"actor":"agent","depth":0}');
INSERT INTO "revisions" VALUES('fd71b5a00da89466357afebe','f64c6ae5066a753cead06b90',0,'{"rev":"fd71b5a00da89466357afebe","memoryId":"f64c6ae5066a753cead06b90","parents":["28d6d1461d788d95fa9d688d"],"snapshot":{"id":"f64c6ae5066a753cead06b90","rev":"fd71b5a00da89466357afebe","name":"rounding","content":"The tax office rounds down","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":5,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":[],"commits":[],"captures":[]},"anchors":[{"path":"tax.ts","symbol":"vatFor","line":1,"lastLine":3,"commit":"d50a703e6187c52255a674ecee1bdfface30af47","seen":"2026-12-25T07:53:05.994953Z","code":"export function vatFor(cents: number) {\n  return Math.floor(cents * 0.2);\n}","shape":{"digest":"d25c93d51107c592","fileDigest":"7d31fe44d1147f05","sketch":"B+8fVCtzVi4H718hPg0=","before":"","after":"","siblings":"","signature":"d630e8faa3f23ddd","kind":"function","repeated":false},"glob":false,"linked":null,"confirmed":[{"path":"tax.ts","symbol":"vatFor","line":1,"lastLine":3,"commit":"9a3cf9b251278c7ed83aaabb478b50be6b900474","seen":"2026-12-25T07:53:08.078310Z","code":"export function vatFor(cents: number) {\n  return Math.floor(cents * 0.21);\n}","shape":{"digest":"4fa34ccd7caa18a5","fileDigest":"1108e21bac0ed7f0","sketch":"B+8fVCtzVi4H718hRrQ=","before":"","after":"","siblings":"","signature":"d630e8faa3f23ddd","kind":"function","repeated":false}}]}],"created":"2026-12-25T07:53:05.971027Z","updated":"2026-12-25T07:53:08.085623Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false},"actor":"agent","depth":1}');
INSERT INTO "revisions" VALUES('09008ad57c7641f6f583ee2b','eb42c562a75035bca825c0f7',0,'{"rev":"09008ad57c7641f6f583ee2b","memoryId":"eb42c562a75035bca825c0f7","parents":["ff168f2130a728abeed4315d"],"snapshot":{"id":"eb42c562a75035bca825c0f7","rev":"09008ad57c7641f6f583ee2b","name":"cdn","content":"The origin decides","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T07:53:06.252452Z","updated":"2026-12-25T07:53:10.792115Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false},"actor":"agent","depth":1}');
INSERT INTO "revisions" VALUES('15af93a39d53d75e4166d875','eb42c562a75035bca825c0f7',0,'{"rev":"15af93a39d53d75e4166d875","memoryId":"eb42c562a75035bca825c0f7","parents":["ff168f2130a728abeed4315d"],"snapshot":{"id":"eb42c562a75035bca825c0f7","rev":"15af93a39d53d75e4166d875","name":"cdn","content":"The edge decides","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"d50a703e6187c52255a674ecee1bdfface30af47","files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T07:53:06.252452Z","updated":"2026-12-25T07:53:10.699963Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false},"actor":"agent","depth":1}');
CREATE TABLE summaries (
    scope TEXT PRIMARY KEY,
    generation TEXT NOT NULL,
    -- Of the files as they last agreed with the record; NULL while MEMORY.md is behind it.
    digest TEXT
) WITHOUT ROWID;
INSERT INTO "summaries" VALUES('global','2-be60228d','750840fe6dbccda5cd43b84d');
INSERT INTO "summaries" VALUES('shop-a7003d0e0d31','12-9fc7bc5a','82d30d006eddd801cb18217f');
CREATE TABLE sync_scopes (
    scope TEXT PRIMARY KEY,
    included INTEGER NOT NULL
) WITHOUT ROWID;
INSERT INTO "sync_scopes" VALUES('global',1);
INSERT INTO "sync_scopes" VALUES('shop-a7003d0e0d31',1);
CREATE TABLE sync_state (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    body TEXT NOT NULL
);
INSERT INTO "sync_state" VALUES(1,'{"version":"0.1.0","checkpoint":"b9f33b8f5344673ea12164b217515e62d5f58ac2","tip":"b9f33b8f5344673ea12164b217515e62d5f58ac2","position":"19-6a923d04","runSeq":1,"included":["global","shop-a7003d0e0d31"],"excluded":[],"aliases":{}}');
CREATE TABLE tallies (
    scope TEXT NOT NULL,
    type TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (scope, type)
) WITHOUT ROWID;
INSERT INTO "tallies" VALUES('global','project',1);
INSERT INTO "tallies" VALUES('shop-a7003d0e0d31','feedback',1);
INSERT INTO "tallies" VALUES('shop-a7003d0e0d31','project',9);
INSERT INTO "tallies" VALUES('shop-a7003d0e0d31','workflow',1);
CREATE TABLE tombstones (
    memory_id TEXT PRIMARY KEY,
    scope TEXT NOT NULL,
    purged TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO "tombstones" VALUES('3a712420091079a3764edcf6','shop-a7003d0e0d31','2026-12-25T07:53:06.441351Z');
CREATE TABLE uses (
    memory_id TEXT PRIMARY KEY,
    count INTEGER NOT NULL,
    last_used TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO "uses" VALUES('5f6550ed5b5917a9410c8fb4',1,'2026-12-25T07:53:06.763798Z');
INSERT INTO "uses" VALUES('a6ff81accf025a51401107c1',1,'2026-12-25T07:53:07.219886Z');
CREATE TABLE workflow_runs (
    -- The order in which this store learned of them.
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    memory_id TEXT NOT NULL,
    time TEXT NOT NULL,
    body TEXT NOT NULL
);
INSERT INTO "workflow_runs" VALUES(1,'e097a2e748059c8d63362490','a6ff81accf025a51401107c1','2026-12-25T07:53:07.214501Z','{"id":"e097a2e748059c8d63362490","memoryId":"a6ff81accf025a51401107c1","rev":"ce092bcbcf4b2f007a34c64d","project":"shop-a7003d0e0d31","result":"success","note":"Released 1.4.0","time":"2026-12-25T07:53:07.214501Z","actor":"agent"}');
CREATE INDEX revisions_by_memory ON revisions (memory_id);
CREATE INDEX changelog_by_memory ON changelog (memory_id, seq);
CREATE INDEX proposals_pending ON proposals (scope) WHERE body IS NOT NULL;
CREATE INDEX memories_by_name ON memories (name, scope);
CREATE INDEX memories_by_digest ON memories (digest);
CREATE INDEX memories_by_update ON memories (scope, retired, updated, id, expires);
CREATE INDEX memories_by_standing ON memories (scope, type, trust, confidence, uses, importance, updated)
    WHERE retired = 0 AND secret = 0;
CREATE INDEX memories_pinned ON memories (scope, updated, type, expires) WHERE pinned = 1;
CREATE INDEX memories_expiring ON memories (expires) WHERE expires IS NOT NULL;
CREATE INDEX memories_ambiguous ON memories (scope) WHERE heads > 1;
CREATE INDEX memories_by_successor ON memories (json_extract(snapshot, '$.supersededBy')) WHERE retired = 1;
CREATE INDEX links_by_memory ON links (memory_id);
CREATE INDEX workflow_runs_by_memory ON workflow_runs (memory_id, time);
CREATE INDEX captures_by_key ON captures (scope, key);
CREATE INDEX captures_by_time ON captures (scope, time);
CREATE INDEX captures_waiting ON captures (scope) WHERE run IS NULL;
CREATE INDEX events_by_time ON events (scope, time);
CREATE INDEX proposed_texts_by_digest ON proposed_texts (digest);
CREATE INDEX revisions_held ON revisions (memory_id) WHERE held;
CREATE TRIGGER tally_added AFTER INSERT ON memories WHEN new.retired = 0 AND new.secret = 0 BEGIN
    INSERT INTO tallies VALUES (new.scope, new.type, 1) ON CONFLICT DO UPDATE SET count = count + 1;
END;
CREATE TRIGGER tally_removed AFTER DELETE ON memories WHEN old.retired = 0 AND old.secret = 0 BEGIN
    UPDATE tallies SET count = count - 1 WHERE scope = old.scope AND type = old.type;
END;
CREATE TRIGGER namesake_added AFTER INSERT ON memories WHEN new.retired = 0 BEGIN
    INSERT OR IGNORE INTO namesakes SELECT new.id FROM memories INDEXED BY memories_by_name
        WHERE name = new.name AND scope = new.scope AND id != new.id AND retired = 0;
END;
CREATE TRIGGER namesake_removed AFTER DELETE ON memories BEGIN
    DELETE FROM namesakes WHERE memory_id = old.id;
END;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('changelog',19);
INSERT INTO "sqlite_sequence" VALUES('workflow_runs',1);
COMMIT;
PRAGMA user_version = 4;
