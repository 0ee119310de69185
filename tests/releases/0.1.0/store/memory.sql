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
INSERT INTO "captures" VALUES('4a9ecb5e8137cc6f510c259e','shop-a7003d0e0d31','829b1089984e8b5cf98325e238524301b8c01027edd39fe4a3253671b2ee4801','2026-12-25T08:43:12.313660Z','52ece2b02e622b561ec6ab3e','{"id":"4a9ecb5e8137cc6f510c259e","scope":"shop-a7003d0e0d31","time":"2026-12-25T08:43:12.313660Z","idempotencyKey":"829b1089984e8b5cf98325e238524301b8c01027edd39fe4a3253671b2ee4801","source":"agent","title":"","prompt":"","summary":"","files":["README.md"],"commits":[],"gitSummary":"","tests":[],"notes":["Headings are in sentence case."],"candidates":[{"id":"1c5deef7c03ee8806805d2ac","rev":"6cccb63be9604e371bf7682b","name":"","content":"Headings are in sentence case.","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":["README.md"],"commits":[],"captures":["4a9ecb5e8137cc6f510c259e"]},"anchors":[{"path":"README.md","symbol":null,"line":null,"lastLine":null,"commit":"38b4212c674aafa52d0384844921ed9166ff027d","seen":"2026-12-25T08:43:12.313136Z","code":"# Shop\n\nPrices are in euros.\nTax is added last.","shape":{"digest":"3f0354fe9c520d00","fileDigest":"ae807e391820cf2d","sketch":"Y5xob3amDk40XnyWYpcQ6ymg","before":"","after":"","siblings":"","signature":"","kind":"","repeated":false},"glob":false,"linked":null,"confirmed":[]}],"created":"2026-12-25T08:43:12.308906Z","updated":"2026-12-25T08:43:12.308906Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false}],"runId":null}');
INSERT INTO "captures" VALUES('b855eb1c824eb401aa4d8077','shop-a7003d0e0d31','scan:73e2de37fda18c72f55323a20650f81762cb88aa9b8739ebab436bfd3ee21bfc','2026-12-25T08:43:12.389357Z','f77fe53c486b020bbab24f10','{"id":"b855eb1c824eb401aa4d8077","scope":"shop-a7003d0e0d31","time":"2026-12-25T08:43:12.389357Z","idempotencyKey":"scan:73e2de37fda18c72f55323a20650f81762cb88aa9b8739ebab436bfd3ee21bfc","source":"scan","title":"Scan of shop at 38b4212c674a","prompt":"","summary":"A shop.","files":["README.md","cart.py","old.go","tax.ts"],"commits":[],"gitSummary":"38b4212c674a Change","tests":[],"notes":[],"candidates":[{"id":"b7cbf0ecb2e5607f1890e579","rev":"af1258e8626287b97d71998c","name":"","content":"`README.md` is the only manual.","description":"The manual","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"scan","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":["README.md"],"commits":[],"captures":["b855eb1c824eb401aa4d8077"]},"anchors":[{"path":"README.md","symbol":null,"line":null,"lastLine":null,"commit":"38b4212c674aafa52d0384844921ed9166ff027d","seen":"2026-12-25T08:43:12.385884Z","code":"# Shop\n\nPrices are in euros.\nTax is added last.","shape":{"digest":"3f0354fe9c520d00","fileDigest":"ae807e391820cf2d","sketch":"Y5xob3amDk40XnyWYpcQ6ymg","before":"","after":"","siblings":"","signature":"","kind":"","repeated":false},"glob":false,"linked":null,"confirmed":[]}],"created":"2026-12-25T08:43:12.382714Z","updated":"2026-12-25T08:43:12.382714Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false}],"runId":null}');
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
INSERT INTO "changelog" VALUES(1,'c35b47b9','fd97d0e9284b1d0954bd1859','shop-a7003d0e0d31','0c84bdd5ffb18ffb6819f10a',NULL);
INSERT INTO "changelog" VALUES(2,'fcc2f830','b63d745c475508b60783c8ad','global','d3bd09fbb20f6761a5025dea',NULL);
INSERT INTO "changelog" VALUES(3,'c55236b3','7e82cc6046047283289eda8e','shop-a7003d0e0d31','366d43bdee91bb97d213676b',NULL);
INSERT INTO "changelog" VALUES(4,'447107b2','9a90a8af34e0d89694d2a9e5','shop-a7003d0e0d31','e95de0a3c7737837fb40a9e6',NULL);
INSERT INTO "changelog" VALUES(5,'234e8510','ac026d06d403384873334b69','shop-a7003d0e0d31','896a1d62d0e9d70efc585aaf',NULL);
INSERT INTO "changelog" VALUES(6,'308c3831','466cb217f890a6830bf91f71','shop-a7003d0e0d31','6c34f672fdca6ad1b196eec8',NULL);
INSERT INTO "changelog" VALUES(7,'86ba26c3','8c077500b9d4c049224e1131','shop-a7003d0e0d31','31711821511918229fabfa3e',NULL);
INSERT INTO "changelog" VALUES(8,'92424dac','dea33ff8d079ac4c8e33d829','shop-a7003d0e0d31','a9ab7e3559fde84c0cd321ab',NULL);
INSERT INTO "changelog" VALUES(9,'2efe8758','8c077500b9d4c049224e1131','shop-a7003d0e0d31','d22588648934c68c7dad7e85',NULL);
INSERT INTO "changelog" VALUES(10,'17a0a82b','898e8a24635a4c39196aebb0','shop-a7003d0e0d31','f3d0d5923f061a4cdf5d15b6',NULL);
INSERT INTO "changelog" VALUES(11,'635a36b4','898e8a24635a4c39196aebb0','shop-a7003d0e0d31',NULL,NULL);
INSERT INTO "changelog" VALUES(12,'7254135f','58b2c96ab3d9183bc2c007c2','shop-a7003d0e0d31','ffb75067ef6d48d264eb7593','1-c35b47b9');
INSERT INTO "changelog" VALUES(13,'45a05fdb','eb21124ccaa4cba05d89e93a','shop-a7003d0e0d31','2009820f3b428631496b9108',NULL);
INSERT INTO "changelog" VALUES(14,'c6f4d319','73f1cc23c17a7d8ac10406ef','shop-a7003d0e0d31','6814d810be3881d7b52327a1',NULL);
INSERT INTO "changelog" VALUES(15,'2ddd0e3f','1c5deef7c03ee8806805d2ac','shop-a7003d0e0d31','6cccb63be9604e371bf7682b',NULL);
INSERT INTO "changelog" VALUES(16,'af7422fd','b7cbf0ecb2e5607f1890e579','shop-a7003d0e0d31','af1258e8626287b97d71998c',NULL);
INSERT INTO "changelog" VALUES(17,'c57a9000','9a90a8af34e0d89694d2a9e5','shop-a7003d0e0d31','73738914e208f80db05d8878',NULL);
INSERT INTO "changelog" VALUES(18,'9c108c88','dea33ff8d079ac4c8e33d829','shop-a7003d0e0d31','472b699904c2ae43a9bb0062',NULL);
INSERT INTO "changelog" VALUES(19,'a0802f09','dea33ff8d079ac4c8e33d829','shop-a7003d0e0d31','472b699904c2ae43a9bb0062',NULL);
CREATE TABLE checkouts (
    root TEXT PRIMARY KEY,
    project_id TEXT NOT NULL,
    config_digest TEXT NOT NULL,
    first_commit TEXT
) WITHOUT ROWID;
INSERT INTO "checkouts" VALUES('/projects/shop','shop-a7003d0e0d31','809773e48703f618','38b4212c674aafa52d0384844921ed9166ff027d');
CREATE TABLE events (
    id TEXT PRIMARY KEY,
    scope TEXT NOT NULL,
    time TEXT NOT NULL,
    body TEXT NOT NULL
);
INSERT INTO "events" VALUES('52ece2b02e622b561ec6ab3e','shop-a7003d0e0d31','2026-12-25T08:43:12.323301Z','{"id":"52ece2b02e622b561ec6ab3e","kind":"curation","time":"2026-12-25T08:43:12.323301Z","summary":"1 saved","captureIds":["4a9ecb5e8137cc6f510c259e"],"curated":[{"captureId":"4a9ecb5e8137cc6f510c259e","outcome":"saved","id":"1c5deef7c03ee8806805d2ac","proposal":null,"reason":null}],"report":null}');
INSERT INTO "events" VALUES('f77fe53c486b020bbab24f10','shop-a7003d0e0d31','2026-12-25T08:43:12.397927Z','{"id":"f77fe53c486b020bbab24f10","kind":"curation","time":"2026-12-25T08:43:12.397927Z","summary":"1 saved","captureIds":["b855eb1c824eb401aa4d8077"],"curated":[{"captureId":"b855eb1c824eb401aa4d8077","outcome":"saved","id":"b7cbf0ecb2e5607f1890e579","proposal":null,"reason":null}],"report":null}');
INSERT INTO "events" VALUES('5cf66ca528e74437c2df7ac0','shop-a7003d0e0d31','2026-12-25T08:43:12.398456Z','{"id":"5cf66ca528e74437c2df7ac0","kind":"scan","time":"2026-12-25T08:43:12.398456Z","summary":"1 accepted and 0 rejected, from 4 files and 1 commit","captureIds":["b855eb1c824eb401aa4d8077"],"curated":[],"report":"/projects/store/runtime/shop-a7003d0e0d31/scan-reports/2026-12-25T084312-5cf66ca5.json"}');
CREATE TABLE links (
    kind TEXT NOT NULL,
    target TEXT NOT NULL,
    scope TEXT NOT NULL,
    standing INTEGER NOT NULL,
    memory_id TEXT NOT NULL,
    PRIMARY KEY (kind, target, scope, standing, memory_id)
) WITHOUT ROWID;
INSERT INTO "links" VALUES('path','README.md','shop-a7003d0e0d31',1000645340394574388,'1c5deef7c03ee8806805d2ac');
INSERT INTO "links" VALUES('path','README.md','shop-a7003d0e0d31',1000645340394574041,'466cb217f890a6830bf91f71');
INSERT INTO "links" VALUES('path','cart.py','shop-a7003d0e0d31',1000645340394573943,'7e82cc6046047283289eda8e');
INSERT INTO "links" VALUES('symbol','total','shop-a7003d0e0d31',1000645340394573943,'7e82cc6046047283289eda8e');
INSERT INTO "links" VALUES('tag','kind:decision','shop-a7003d0e0d31',1000645340394573943,'7e82cc6046047283289eda8e');
INSERT INTO "links" VALUES('tag','money','shop-a7003d0e0d31',1000645340394573943,'7e82cc6046047283289eda8e');
INSERT INTO "links" VALUES('path','tax.ts','shop-a7003d0e0d31',1001208290347995885,'9a90a8af34e0d89694d2a9e5');
INSERT INTO "links" VALUES('symbol','vatFor','shop-a7003d0e0d31',1001208290347995885,'9a90a8af34e0d89694d2a9e5');
INSERT INTO "links" VALUES('path','old.go','shop-a7003d0e0d31',1000645340394574013,'ac026d06d403384873334b69');
INSERT INTO "links" VALUES('symbol','Legacy','shop-a7003d0e0d31',1000645340394574013,'ac026d06d403384873334b69');
INSERT INTO "links" VALUES('mention','README','shop-a7003d0e0d31',712414964242862718,'b7cbf0ecb2e5607f1890e579');
INSERT INTO "links" VALUES('mention','md','shop-a7003d0e0d31',712414964242862718,'b7cbf0ecb2e5607f1890e579');
INSERT INTO "links" VALUES('path','README.md','shop-a7003d0e0d31',712414964242862718,'b7cbf0ecb2e5607f1890e579');
INSERT INTO "links" VALUES('artifact','smoke.sh','shop-a7003d0e0d31',1000645340394574283,'eb21124ccaa4cba05d89e93a');
INSERT INTO "links" VALUES('mention','make','shop-a7003d0e0d31',1356429710956842999,'fd97d0e9284b1d0954bd1859');
INSERT INTO "links" VALUES('mention','test','shop-a7003d0e0d31',1356429710956842999,'fd97d0e9284b1d0954bd1859');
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
INSERT INTO "memories" VALUES('fd97d0e9284b1d0954bd1859','shop-a7003d0e0d31','run-make-test-before-you-push','project','manual',4,0.9,3,1,0,0,NULL,'2026-12-25T08:43:11.735893Z','903ca7f4647eddab2d312a50',1,0,'{"id":"fd97d0e9284b1d0954bd1859","rev":"0c84bdd5ffb18ffb6819f10a","name":"run-make-test-before-you-push","content":"Run `make test` before you push 北 🧭","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"manual","confidence":0.9,"importance":3,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T08:43:11.735893Z","updated":"2026-12-25T08:43:11.735893Z","expires":null,"retired":null,"supersededBy":null,"pinned":true,"protected":true,"localOnly":false,"holdsSecret":false}');
INSERT INTO "memories" VALUES('b63d745c475508b60783c8ad','global','i-prefer-short-commit-subjects','project','manual',4,0.9,3,1,0,0,NULL,'2026-12-25T08:43:11.839224Z','175bdb5d1129c9209d508c25',1,0,'{"id":"b63d745c475508b60783c8ad","rev":"d3bd09fbb20f6761a5025dea","name":"i-prefer-short-commit-subjects","content":"I prefer short commit subjects","description":"","tags":[],"type":"project","scope":"global","source":"manual","confidence":0.9,"importance":3,"provenance":{"branch":null,"commit":null,"files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T08:43:11.839224Z","updated":"2026-12-25T08:43:11.839224Z","expires":null,"retired":null,"supersededBy":null,"pinned":true,"protected":true,"localOnly":false,"holdsSecret":false}');
INSERT INTO "memories" VALUES('7e82cc6046047283289eda8e','shop-a7003d0e0d31','cents','feedback','agent',3,0.6,3,0,0,0,NULL,'2026-12-25T08:43:11.863451Z','8009ed49b128e0034c0dc932',1,1,'{"id":"7e82cc6046047283289eda8e","rev":"366d43bdee91bb97d213676b","name":"cents","content":"Amounts are cents","description":"","tags":["money","kind:decision"],"type":"feedback","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":[],"commits":[],"captures":[]},"anchors":[{"path":"cart.py","symbol":"Cart.total","line":2,"lastLine":3,"commit":"38b4212c674aafa52d0384844921ed9166ff027d","seen":"2026-12-25T08:43:11.881908Z","code":"    def total(self):\n        return sum(x.price * x.count for x in self.lines)","shape":{"digest":"621d853982651c76","fileDigest":"26f4c44bdb0b976b","sketch":"H00WgyLZFoNEYgn4FoMOTgyW","before":"","after":"","siblings":"ab9127","signature":"d7c148b7863035e9","kind":"method","repeated":false},"glob":false,"linked":null,"confirmed":[]}],"created":"2026-12-25T08:43:11.863451Z","updated":"2026-12-25T08:43:11.863451Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false}');
INSERT INTO "memories" VALUES('ac026d06d403384873334b69','shop-a7003d0e0d31','legacy','project','agent',3,0.6,3,0,0,0,'2999-01-01T00:00:00.000000Z','2026-12-25T08:43:11.933760Z','5d0dcefe9cc1d2c5a487cd9b',1,0,'{"id":"ac026d06d403384873334b69","rev":"896a1d62d0e9d70efc585aaf","name":"legacy","content":"Only the night job posts","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":[],"commits":[],"captures":[]},"anchors":[{"path":"old.go","symbol":"Legacy","line":3,"lastLine":5,"commit":"38b4212c674aafa52d0384844921ed9166ff027d","seen":"2026-12-25T08:43:11.940598Z","code":"func Legacy(order Order) error {\n\treturn order.Post(ledger)\n}","shape":{"digest":"2ba6045ac2d7698f","fileDigest":"5dd58302b4d0d94b","sketch":"E5g8nDxxE5hDsyS8","before":"","after":"","siblings":"","signature":"0f971bc4adea9978","kind":"function","repeated":false},"glob":false,"linked":null,"confirmed":[]}],"created":"2026-12-25T08:43:11.933760Z","updated":"2026-12-25T08:43:11.933760Z","expires":"2999-01-01T00:00:00.000000Z","retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false}');
INSERT INTO "memories" VALUES('466cb217f890a6830bf91f71','shop-a7003d0e0d31','order','project','agent',3,0.6,3,0,0,0,NULL,'2026-12-25T08:43:11.961497Z','1dedba4bee4178d23bd8e3f1',1,0,'{"id":"466cb217f890a6830bf91f71","rev":"6c34f672fdca6ad1b196eec8","name":"order","content":"Customers complain otherwise","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":[],"commits":[],"captures":[]},"anchors":[{"path":"README.md","symbol":null,"line":3,"lastLine":4,"commit":"38b4212c674aafa52d0384844921ed9166ff027d","seen":"2026-12-25T08:43:11.965988Z","code":"Prices are in euros.\nTax is added last.","shape":{"digest":"26cbc9100b5da0bf","fileDigest":"ae807e391820cf2d","sketch":"aG92pg5ONF5iQnyWYpcQ6ymgYkI=","before":"Hv9jnA==","after":"","siblings":"","signature":"","kind":"code","repeated":false},"glob":false,"linked":null,"confirmed":[]}],"created":"2026-12-25T08:43:11.961497Z","updated":"2026-12-25T08:43:11.961497Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":true,"holdsSecret":false}');
INSERT INTO "memories" VALUES('8c077500b9d4c049224e1131','shop-a7003d0e0d31','hourly','project','agent',3,0.6,3,0,1,0,NULL,'2026-12-25T08:43:12.011129Z','fe9e3d53dc1ddc5553296e6c',1,0,'{"id":"8c077500b9d4c049224e1131","rev":"d22588648934c68c7dad7e85","name":"hourly","content":"Tiles expire hourly","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T08:43:11.984888Z","updated":"2026-12-25T08:43:12.011129Z","expires":null,"retired":"2026-12-25T08:43:12.010237Z","supersededBy":"dea33ff8d079ac4c8e33d829","pinned":false,"protected":false,"localOnly":false,"holdsSecret":false}');
INSERT INTO "memories" VALUES('58b2c96ab3d9183bc2c007c2','shop-a7003d0e0d31','typed-by-hand','project','manual',4,0.9,3,1,0,0,NULL,'2026-12-25T08:43:12.178665Z','eb50cc6dbc3f7ecdb14a11e5',1,0,'{"id":"58b2c96ab3d9183bc2c007c2","rev":"ffb75067ef6d48d264eb7593","name":"typed-by-hand","content":"Typed by hand","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"manual","confidence":0.9,"importance":3,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T08:43:12.178665Z","updated":"2026-12-25T08:43:12.178665Z","expires":null,"retired":null,"supersededBy":null,"pinned":true,"protected":true,"localOnly":false,"holdsSecret":false}');
INSERT INTO "memories" VALUES('eb21124ccaa4cba05d89e93a','shop-a7003d0e0d31','release','workflow','agent',3,0.6,3,0,0,0,NULL,'2026-12-25T08:43:12.203600Z','c63c24d435051f581a0e341e',1,1,'{"id":"eb21124ccaa4cba05d89e93a","rev":"2009820f3b428631496b9108","name":"release","content":"schema_version: 1\ngoal: Release a new version\ntriggers: [ship it]\nsteps:\n  - {id: tag, run: git push --follow-tags, confirm: true}\nstop_conditions: [A test was skipped]\nreusable_scripts: [smoke.sh]\n","description":"","tags":[],"type":"workflow","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T08:43:12.203600Z","updated":"2026-12-25T08:43:12.203600Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false}');
INSERT INTO "memories" VALUES('73f1cc23c17a7d8ac10406ef','shop-a7003d0e0d31','spell-colour','project','import',3,0.6,3,0,0,0,NULL,'2026-12-25T08:43:12.275450Z','21eebf5f11320328b502f631',1,0,'{"id":"73f1cc23c17a7d8ac10406ef","rev":"6814d810be3881d7b52327a1","name":"spell-colour","content":"Spell it colour","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"import","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":["stdin:1"],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T08:43:12.275450Z","updated":"2026-12-25T08:43:12.275450Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false}');
INSERT INTO "memories" VALUES('1c5deef7c03ee8806805d2ac','shop-a7003d0e0d31','headings-in-sentence-case','project','agent',3,0.6,3,0,0,0,NULL,'2026-12-25T08:43:12.308906Z','f4e4712828eb668f429143b6',1,0,'{"id":"1c5deef7c03ee8806805d2ac","rev":"6cccb63be9604e371bf7682b","name":"headings-in-sentence-case","content":"Headings are in sentence case.","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":["README.md"],"commits":[],"captures":["4a9ecb5e8137cc6f510c259e"]},"anchors":[{"path":"README.md","symbol":null,"line":null,"lastLine":null,"commit":"38b4212c674aafa52d0384844921ed9166ff027d","seen":"2026-12-25T08:43:12.313136Z","code":"# Shop\n\nPrices are in euros.\nTax is added last.","shape":{"digest":"3f0354fe9c520d00","fileDigest":"ae807e391820cf2d","sketch":"Y5xob3amDk40XnyWYpcQ6ymg","before":"","after":"","siblings":"","signature":"","kind":"","repeated":false},"glob":false,"linked":null,"confirmed":[]}],"created":"2026-12-25T08:43:12.308906Z","updated":"2026-12-25T08:43:12.308906Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false}');
INSERT INTO "memories" VALUES('b7cbf0ecb2e5607f1890e579','shop-a7003d0e0d31','readme-md-only-manual','project','scan',2,0.6,3,0,0,0,NULL,'2026-12-25T08:43:12.382714Z','8a9edf05daad9a51438430a9',1,0,'{"id":"b7cbf0ecb2e5607f1890e579","rev":"af1258e8626287b97d71998c","name":"readme-md-only-manual","content":"`README.md` is the only manual.","description":"The manual","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"scan","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":["README.md"],"commits":[],"captures":["b855eb1c824eb401aa4d8077"]},"anchors":[{"path":"README.md","symbol":null,"line":null,"lastLine":null,"commit":"38b4212c674aafa52d0384844921ed9166ff027d","seen":"2026-12-25T08:43:12.385884Z","code":"# Shop\n\nPrices are in euros.\nTax is added last.","shape":{"digest":"3f0354fe9c520d00","fileDigest":"ae807e391820cf2d","sketch":"Y5xob3amDk40XnyWYpcQ6ymg","before":"","after":"","siblings":"","signature":"","kind":"","repeated":false},"glob":false,"linked":null,"confirmed":[]}],"created":"2026-12-25T08:43:12.382714Z","updated":"2026-12-25T08:43:12.382714Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false}');
INSERT INTO "memories" VALUES('9a90a8af34e0d89694d2a9e5','shop-a7003d0e0d31','rounding','project','agent',3,0.6,5,0,0,0,NULL,'2026-12-25T08:43:12.493050Z','08779fc20753b1ca5c3f8ddb',1,0,'{"id":"9a90a8af34e0d89694d2a9e5","rev":"73738914e208f80db05d8878","name":"rounding","content":"The tax office rounds down","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":5,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":[],"commits":[],"captures":[]},"anchors":[{"path":"tax.ts","symbol":"vatFor","line":1,"lastLine":3,"commit":"38b4212c674aafa52d0384844921ed9166ff027d","seen":"2026-12-25T08:43:11.910592Z","code":"export function vatFor(cents: number) {\n  return Math.floor(cents * 0.2);\n}","shape":{"digest":"d25c93d51107c592","fileDigest":"7d31fe44d1147f05","sketch":"B+8fVCtzVi4H718hPg0=","before":"","after":"","siblings":"","signature":"d630e8faa3f23ddd","kind":"function","repeated":false},"glob":false,"linked":null,"confirmed":[{"path":"tax.ts","symbol":"vatFor","line":1,"lastLine":3,"commit":"4fe07586e36bf139f4308cf6e8c8b8bea4bf0545","seen":"2026-12-25T08:43:12.489349Z","code":"export function vatFor(cents: number) {\n  return Math.floor(cents * 0.21);\n}","shape":{"digest":"4fa34ccd7caa18a5","fileDigest":"1108e21bac0ed7f0","sketch":"B+8fVCtzVi4H718hRrQ=","before":"","after":"","siblings":"","signature":"d630e8faa3f23ddd","kind":"function","repeated":false}}]}],"created":"2026-12-25T08:43:11.902111Z","updated":"2026-12-25T08:43:12.493050Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false}');
INSERT INTO "memories" VALUES('dea33ff8d079ac4c8e33d829','shop-a7003d0e0d31','cdn','project','agent',3,0.6,3,0,0,0,NULL,'2026-12-25T08:43:13.183402Z','8db595fcd8e9c40fb85c3fc7',2,0,'{"id":"dea33ff8d079ac4c8e33d829","rev":"472b699904c2ae43a9bb0062","name":"cdn","content":"The origin decides","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T08:43:12.003355Z","updated":"2026-12-25T08:43:13.183402Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false}');
CREATE TABLE namesakes (memory_id TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE parents (
    memory_id TEXT NOT NULL,
    parent TEXT NOT NULL,
    PRIMARY KEY (memory_id, parent)
) WITHOUT ROWID;
INSERT INTO "parents" VALUES('8c077500b9d4c049224e1131','31711821511918229fabfa3e');
INSERT INTO "parents" VALUES('9a90a8af34e0d89694d2a9e5','e95de0a3c7737837fb40a9e6');
INSERT INTO "parents" VALUES('dea33ff8d079ac4c8e33d829','a9ab7e3559fde84c0cd321ab');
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
INSERT INTO "projects" VALUES('shop-a7003d0e0d31','shop','38b4212c674aafa52d0384844921ed9166ff027d',NULL);
CREATE TABLE proposals (
    id TEXT PRIMARY KEY,
    scope TEXT NOT NULL,
    memory_id TEXT,
    fingerprint TEXT NOT NULL UNIQUE,
    -- NULL once rejected: the fingerprint alone keeps it from coming back.
    body TEXT
);
INSERT INTO "proposals" VALUES('5300829ca6422fc78025117b','global','b63d745c475508b60783c8ad','50c71758a92f58bfa51039bc','{"id":"5300829ca6422fc78025117b","scope":"global","reason":"A person wrote or confirmed this memory.","created":"2026-12-25T08:43:12.142763Z","before":{"id":"b63d745c475508b60783c8ad","rev":"d3bd09fbb20f6761a5025dea","name":"i-prefer-short-commit-subjects","content":"I prefer short commit subjects","description":"","tags":[],"type":"project","scope":"global","source":"manual","confidence":0.9,"importance":3,"provenance":{"branch":null,"commit":null,"files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T08:43:11.839224Z","updated":"2026-12-25T08:43:11.839224Z","expires":null,"retired":null,"supersededBy":null,"pinned":true,"protected":true,"localOnly":false,"holdsSecret":false},"after":{"id":"b63d745c475508b60783c8ad","rev":"d3bd09fbb20f6761a5025dea","name":"i-prefer-short-commit-subjects","content":"Long ones are fine","description":"","tags":[],"type":"project","scope":"global","source":"manual","confidence":0.9,"importance":3,"provenance":{"branch":null,"commit":null,"files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T08:43:11.839224Z","updated":"2026-12-25T08:43:11.839224Z","expires":null,"retired":null,"supersededBy":null,"pinned":true,"protected":true,"localOnly":false,"holdsSecret":false},"new":null}');
INSERT INTO "proposals" VALUES('3e95a4dd340fbd6c735c3dbc','shop-a7003d0e0d31',NULL,'c4c29762306dbf7afea4bbe3','{"id":"3e95a4dd340fbd6c735c3dbc","scope":"shop-a7003d0e0d31","reason":"The watcher saw that a note was written about the work.","created":"2026-12-25T08:43:12.455184Z","before":null,"after":null,"new":{"id":"258a9ba33328695c76dbfc81","rev":"66b16fe7d066b65d7fdbd701","name":"","content":"An empty cart is valid: checkout renders one.","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"watch","confidence":0.3,"importance":3,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":[],"commits":["38b4212c674aafa52d0384844921ed9166ff027d"],"captures":[]},"anchors":[],"created":"2026-12-25T08:43:12.451832Z","updated":"2026-12-25T08:43:12.451832Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false}}');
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
INSERT INTO "revisions" VALUES('0c84bdd5ffb18ffb6819f10a','fd97d0e9284b1d0954bd1859',0,'{"rev":"0c84bdd5ffb18ffb6819f10a","memoryId":"fd97d0e9284b1d0954bd1859","parents":[],"snapshot":{"id":"fd97d0e9284b1d0954bd1859","rev":"0c84bdd5ffb18ffb6819f10a","name":"run-make-test-before-you-push","content":"Run `make test` before you push 北 🧭","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"manual","confidence":0.9,"importance":3,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T08:43:11.735893Z","updated":"2026-12-25T08:43:11.735893Z","expires":null,"retired":null,"supersededBy":null,"pinned":true,"protected":true,"localOnly":false,"holdsSecret":false},"actor":"person","depth":0}');
INSERT INTO "revisions" VALUES('d3bd09fbb20f6761a5025dea','b63d745c475508b60783c8ad',0,'{"rev":"d3bd09fbb20f6761a5025dea","memoryId":"b63d745c475508b60783c8ad","parents":[],"snapshot":{"id":"b63d745c475508b60783c8ad","rev":"d3bd09fbb20f6761a5025dea","name":"i-prefer-short-commit-subjects","content":"I prefer short commit subjects","description":"","tags":[],"type":"project","scope":"global","source":"manual","confidence":0.9,"importance":3,"provenance":{"branch":null,"commit":null,"files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T08:43:11.839224Z","updated":"2026-12-25T08:43:11.839224Z","expires":null,"retired":null,"supersededBy":null,"pinned":true,"protected":true,"localOnly":false,"holdsSecret":false},"actor":"person","depth":0}');
INSERT INTO "revisions" VALUES('366d43bdee91bb97d213676b','7e82cc6046047283289eda8e',0,'{"rev":"366d43bdee91bb97d213676b","memoryId":"7e82cc6046047283289eda8e","parents":[],"snapshot":{"id":"7e82cc6046047283289eda8e","rev":"366d43bdee91bb97d213676b","name":"cents","content":"Amounts are cents","description":"","tags":["money","kind:decision"],"type":"feedback","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":[],"commits":[],"captures":[]},"anchors":[{"path":"cart.py","symbol":"Cart.total","line":2,"lastLine":3,"commit":"38b4212c674aafa52d0384844921ed9166ff027d","seen":"2026-12-25T08:43:11.881908Z","code":"    def total(self):\n        return sum(x.price * x.count for x in self.lines)","shape":{"digest":"621d853982651c76","fileDigest":"26f4c44bdb0b976b","sketch":"H00WgyLZFoNEYgn4FoMOTgyW","before":"","after":"","siblings":"ab9127","signature":"d7c148b7863035e9","kind":"method","repeated":false},"glob":false,"linked":null,"confirmed":[]}],"created":"2026-12-25T08:43:11.863451Z","updated":"2026-12-25T08:43:11.863451Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false},"actor":"agent","depth":0}');
INSERT INTO "revisions" VALUES('e95de0a3c7737837fb40a9e6','9a90a8af34e0d89694d2a9e5',0,'{"rev":"e95de0a3c7737837fb40a9e6","memoryId":"9a90a8af34e0d89694d2a9e5","parents":[],"snapshot":{"id":"9a90a8af34e0d89694d2a9e5","rev":"e95de0a3c7737837fb40a9e6","name":"rounding","content":"The tax office rounds down","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":5,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":[],"commits":[],"captures":[]},"anchors":[{"path":"tax.ts","symbol":"vatFor","line":1,"lastLine":3,"commit":"38b4212c674aafa52d0384844921ed9166ff027d","seen":"2026-12-25T08:43:11.910592Z","code":"export function vatFor(cents: number) {\n  return Math.floor(cents * 0.2);\n}","shape":{"digest":"d25c93d51107c592","fileDigest":"7d31fe44d1147f05","sketch":"B+8fVCtzVi4H718hPg0=","before":"","after":"","siblings":"","signature":"d630e8faa3f23ddd","kind":"function","repeated":false},"glob":false,"linked":null,"confirmed":[]}],"created":"2026-12-25T08:43:11.902111Z","updated":"2026-12-25T08:43:11.902111Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false},"actor":"agent","depth":0}');
INSERT INTO "revisions" VALUES('896a1d62d0e9d70efc585aaf','ac026d06d403384873334b69',0,'{"rev":"896a1d62d0e9d70efc585aaf","memoryId":"ac026d06d403384873334b69","parents":[],"snapshot":{"id":"ac026d06d403384873334b69","rev":"896a1d62d0e9d70efc585aaf","name":"legacy","content":"Only the night job posts","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":[],"commits":[],"captures":[]},"anchors":[{"path":"old.go","symbol":"Legacy","line":3,"lastLine":5,"commit":"38b4212c674aafa52d0384844921ed9166ff027d","seen":"2026-12-25T08:43:11.940598Z","code":"func Legacy(order Order) error {\n\treturn order.Post(ledger)\n}","shape":{"digest":"2ba6045ac2d7698f","fileDigest":"5dd58302b4d0d94b","sketch":"E5g8nDxxE5hDsyS8","before":"","after":"","siblings":"","signature":"0f971bc4adea9978","kind":"function","repeated":false},"glob":false,"linked":null,"confirmed":[]}],"created":"2026-12-25T08:43:11.933760Z","updated":"2026-12-25T08:43:11.933760Z","expires":"2999-01-01T00:00:00.000000Z","retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false},"actor":"agent","depth":0}');
INSERT INTO "revisions" VALUES('6c34f672fdca6ad1b196eec8','466cb217f890a6830bf91f71',0,'{"rev":"6c34f672fdca6ad1b196eec8","memoryId":"466cb217f890a6830bf91f71","parents":[],"snapshot":{"id":"466cb217f890a6830bf91f71","rev":"6c34f672fdca6ad1b196eec8","name":"order","content":"Customers complain otherwise","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":[],"commits":[],"captures":[]},"anchors":[{"path":"README.md","symbol":null,"line":3,"lastLine":4,"commit":"38b4212c674aafa52d0384844921ed9166ff027d","seen":"2026-12-25T08:43:11.965988Z","code":"Prices are in euros.\nTax is added last.","shape":{"digest":"26cbc9100b5da0bf","fileDigest":"ae807e391820cf2d","sketch":"aG92pg5ONF5iQnyWYpcQ6ymgYkI=","before":"Hv9jnA==","after":"","siblings":"","signature":"","kind":"code","repeated":false},"glob":false,"linked":null,"confirmed":[]}],"created":"2026-12-25T08:43:11.961497Z","updated":"2026-12-25T08:43:11.961497Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":true,"holdsSecret":false},"actor":"agent","depth":0}');
INSERT INTO "revisions" VALUES('31711821511918229fabfa3e','8c077500b9d4c049224e1131',0,'{"rev":"31711821511918229fabfa3e","memoryId":"8c077500b9d4c049224e1131","parents":[],"snapshot":{"id":"8c077500b9d4c049224e1131","rev":"31711821511918229fabfa3e","name":"hourly","content":"Tiles expire hourly","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T08:43:11.984888Z","updated":"2026-12-25T08:43:11.984888Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false},"actor":"agent","depth":0}');
INSERT INTO "revisions" VALUES('a9ab7e3559fde84c0cd321ab','dea33ff8d079ac4c8e33d829',0,'{"rev":"a9ab7e3559fde84c0cd321ab","memoryId":"dea33ff8d079ac4c8e33d829","parents":[],"snapshot":{"id":"dea33ff8d079ac4c8e33d829","rev":"a9ab7e3559fde84c0cd321ab","name":"cdn","content":"The CDN decides","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T08:43:12.003355Z","updated":"2026-12-25T08:43:12.003355Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false},"actor":"agent","depth":0}');
INSERT INTO "revisions" VALUES('d22588648934c68c7dad7e85','8c077500b9d4c049224e1131',0,'{"rev":"d22588648934c68c7dad7e85","memoryId":"8c077500b9d4c049224e1131","parents":["31711821511918229fabfa3e"],"snapshot":{"id":"8c077500b9d4c049224e1131","rev":"d22588648934c68c7dad7e85","name":"hourly","content":"Tiles expire hourly","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T08:43:11.984888Z","updated":"2026-12-25T08:43:12.011129Z","expires":null,"retired":"2026-12-25T08:43:12.010237Z","supersededBy":"dea33ff8d079ac4c8e33d829","pinned":false,"protected":false,"localOnly":false,"holdsSecret":false},"actor":"agent","depth":1}');
INSERT INTO "revisions" VALUES('ffb75067ef6d48d264eb7593','58b2c96ab3d9183bc2c007c2',0,'{"rev":"ffb75067ef6d48d264eb7593","memoryId":"58b2c96ab3d9183bc2c007c2","parents":[],"snapshot":{"id":"58b2c96ab3d9183bc2c007c2","rev":"ffb75067ef6d48d264eb7593","name":"typed-by-hand","content":"Typed by hand","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"manual","confidence":0.9,"importance":3,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T08:43:12.178665Z","updated":"2026-12-25T08:43:12.178665Z","expires":null,"retired":null,"supersededBy":null,"pinned":true,"protected":true,"localOnly":false,"holdsSecret":false},"actor":"person","depth":0}');
INSERT INTO "revisions" VALUES('2009820f3b428631496b9108','eb21124ccaa4cba05d89e93a',0,'{"rev":"2009820f3b428631496b9108","memoryId":"eb21124ccaa4cba05d89e93a","parents":[],"snapshot":{"id":"eb21124ccaa4cba05d89e93a","rev":"2009820f3b428631496b9108","name":"release","content":"schema_version: 1\ngoal: Release a new version\ntriggers: [ship it]\nsteps:\n  - {id: tag, run: git push --follow-tags, confirm: true}\nstop_conditions: [A test was skipped]\nreusable_scripts: [smoke.sh]\n","description":"","tags":[],"type":"workflow","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T08:43:12.203600Z","updated":"2026-12-25T08:43:12.203600Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false},"actor":"agent","depth":0}');
INSERT INTO "revisions" VALUES('6814d810be3881d7b52327a1','73f1cc23c17a7d8ac10406ef',0,'{"rev":"6814d810be3881d7b52327a1","memoryId":"73f1cc23c17a7d8ac10406ef","parents":[],"snapshot":{"id":"73f1cc23c17a7d8ac10406ef","rev":"6814d810be3881d7b52327a1","name":"spell-colour","content":"Spell it colour","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"import","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":["stdin:1"],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T08:43:12.275450Z","updated":"2026-12-25T08:43:12.275450Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false},"actor":"agent","depth":0}');
INSERT INTO "revisions" VALUES('6cccb63be9604e371bf7682b','1c5deef7c03ee8806805d2ac',0,'{"rev":"6cccb63be9604e371bf7682b","memoryId":"1c5deef7c03ee8806805d2ac","parents":[],"snapshot":{"id":"1c5deef7c03ee8806805d2ac","rev":"6cccb63be9604e371bf7682b","name":"headings-in-sentence-case","content":"Headings are in sentence case.","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":["README.md"],"commits":[],"captures":["4a9ecb5e8137cc6f510c259e"]},"anchors":[{"path":"README.md","symbol":null,"line":null,"lastLine":null,"commit":"38b4212c674aafa52d0384844921ed9166ff027d","seen":"2026-12-25T08:43:12.313136Z","code":"# Shop\n\nPrices are in euros.\nTax is added last.","shape":{"digest":"3f0354fe9c520d00","fileDigest":"ae807e391820cf2d","sketch":"Y5xob3amDk40XnyWYpcQ6ymg","before":"","after":"","siblings":"","signature":"","kind":"","repeated":false},"glob":false,"linked":null,"confirmed":[]}],"created":"2026-12-25T08:43:12.308906Z","updated":"2026-12-25T08:43:12.308906Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false},"actor":"agent","depth":0}');
INSERT INTO "revisions" VALUES('af1258e8626287b97d71998c','b7cbf0ecb2e5607f1890e579',0,'{"rev":"af1258e8626287b97d71998c","memoryId":"b7cbf0ecb2e5607f1890e579","parents":[],"snapshot":{"id":"b7cbf0ecb2e5607f1890e579","rev":"af1258e8626287b97d71998c","name":"readme-md-only-manual","content":"`README.md` is the only manual.","description":"The manual","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"scan","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":["README.md"],"commits":[],"captures":["b855eb1c824eb401aa4d8077"]},"anchors":[{"path":"README.md","symbol":null,"line":null,"lastLine":null,"commit":"38b4212c674aafa52d0384844921ed9166ff027d","seen":"2026-12-25T08:43:12.385884Z","code":"# Shop\n\nPrices are in euros.\nTax is added last.","shape":{"digest":"3f0354fe9c520d00","fileDigest":"ae807e391820cf2d","sketch":"Y5xob3amDk40XnyWYpcQ6ymg","before":"","after":"","siblings":"","signature":"","kind":"","repeated":false},"glob":false,"linked":null,"confirmed":[]}],"created":"2026-12-25T08:43:12.382714Z","updated":"2026-12-25T08:43:12.382714Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false},"actor":"agent","depth":0}');
INSERT INTO "revisions" VALUES('73738914e208f80db05d8878','9a90a8af34e0d89694d2a9e5',0,'{"rev":"73738914e208f80db05d8878","memoryId":"9a90a8af34e0d89694d2a9e5","parents":["e95de0a3c7737837fb40a9e6"],"snapshot":{"id":"9a90a8af34e0d89694d2a9e5","rev":"73738914e208f80db05d8878","name":"rounding","content":"The tax office rounds down","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":5,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":[],"commits":[],"captures":[]},"anchors":[{"path":"tax.ts","symbol":"vatFor","line":1,"lastLine":3,"commit":"38b4212c674aafa52d0384844921ed9166ff027d","seen":"2026-12-25T08:43:11.910592Z","code":"export function vatFor(cents: number) {\n  return Math.floor(cents * 0.2);\n}","shape":{"digest":"d25c93d51107c592","fileDigest":"7d31fe44d1147f05","sketch":"B+8fVCtzVi4H718hPg0=","before":"","after":"","siblings":"","signature":"d630e8faa3f23ddd","kind":"function","repeated":false},"glob":false,"linked":null,"confirmed":[{"path":"tax.ts","symbol":"vatFor","line":1,"lastLine":3,"commit":"4fe07586e36bf139f4308cf6e8c8b8bea4bf0545","seen":"2026-12-25T08:43:12.489349Z","code":"export function vatFor(cents: number) {\n  return Math.floor(cents * 0.21);\n}","shape":{"digest":"4fa34ccd7caa18a5","fileDigest":"1108e21bac0ed7f0","sketch":"B+8fVCtzVi4H718hRrQ=","before":"","after":"","siblings":"","signature":"d630e8faa3f23ddd","kind":"function","repeated":false}}]}],"created":"2026-12-25T08:43:11.902111Z","updated":"2026-12-25T08:43:12.493050Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false},"actor":"agent","depth":1}');
INSERT INTO "revisions" VALUES('472b699904c2ae43a9bb0062','dea33ff8d079ac4c8e33d829',0,'{"rev":"472b699904c2ae43a9bb0062","memoryId":"dea33ff8d079ac4c8e33d829","parents":["a9ab7e3559fde84c0cd321ab"],"snapshot":{"id":"dea33ff8d079ac4c8e33d829","rev":"472b699904c2ae43a9bb0062","name":"cdn","content":"The origin decides","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T08:43:12.003355Z","updated":"2026-12-25T08:43:13.183402Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false},"actor":"agent","depth":1}');
INSERT INTO "revisions" VALUES('07344e80c7663ed1fa91f855','dea33ff8d079ac4c8e33d829',0,'{"rev":"07344e80c7663ed1fa91f855","memoryId":"dea33ff8d079ac4c8e33d829","parents":["a9ab7e3559fde84c0cd321ab"],"snapshot":{"id":"dea33ff8d079ac4c8e33d829","rev":"07344e80c7663ed1fa91f855","name":"cdn","content":"The edge decides","description":"","tags":[],"type":"project","scope":"shop-a7003d0e0d31","source":"agent","confidence":0.6,"importance":3,"provenance":{"branch":"main","commit":"38b4212c674aafa52d0384844921ed9166ff027d","files":[],"commits":[],"captures":[]},"anchors":[],"created":"2026-12-25T08:43:12.003355Z","updated":"2026-12-25T08:43:13.161479Z","expires":null,"retired":null,"supersededBy":null,"pinned":false,"protected":false,"localOnly":false,"holdsSecret":false},"actor":"agent","depth":1}');
CREATE TABLE summaries (
    scope TEXT PRIMARY KEY,
    generation TEXT NOT NULL,
    -- Of the files as they last agreed with the record; NULL while MEMORY.md is behind it.
    digest TEXT
) WITHOUT ROWID;
INSERT INTO "summaries" VALUES('global','2-fcc2f830','8b0ccd3794907941ab7cf0bf');
INSERT INTO "summaries" VALUES('shop-a7003d0e0d31','12-7254135f','cb8d10748b470835f957d384');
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
INSERT INTO "sync_state" VALUES(1,'{"version":"0.1.0","checkpoint":"0e94b022be85a2333bde76b8223213170c83cefc","tip":"0e94b022be85a2333bde76b8223213170c83cefc","position":"19-a0802f09","runSeq":1,"included":["global","shop-a7003d0e0d31"],"excluded":[],"aliases":{}}');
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
INSERT INTO "tombstones" VALUES('898e8a24635a4c39196aebb0','shop-a7003d0e0d31','2026-12-25T08:43:12.054974Z');
CREATE TABLE uses (
    memory_id TEXT PRIMARY KEY,
    count INTEGER NOT NULL,
    last_used TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO "uses" VALUES('7e82cc6046047283289eda8e',1,'2026-12-25T08:43:12.121943Z');
INSERT INTO "uses" VALUES('eb21124ccaa4cba05d89e93a',1,'2026-12-25T08:43:12.257190Z');
CREATE TABLE workflow_runs (
    -- The order in which this store learned of them.
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    memory_id TEXT NOT NULL,
    time TEXT NOT NULL,
    body TEXT NOT NULL
);
INSERT INTO "workflow_runs" VALUES(1,'ab939a1ca7c556d8780a3951','eb21124ccaa4cba05d89e93a','2026-12-25T08:43:12.256377Z','{"id":"ab939a1ca7c556d8780a3951","memoryId":"eb21124ccaa4cba05d89e93a","rev":"2009820f3b428631496b9108","project":"shop-a7003d0e0d31","result":"success","note":"Released 1.4.0","time":"2026-12-25T08:43:12.256377Z","actor":"agent"}');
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
