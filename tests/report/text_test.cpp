#include "models/report/privacy/scrub.h"
#include "models/report/writers/prose.h"
#include "models/report/writers/writers.h"

#include <QRandomGenerator>
#include <QTest>
#include <QTextDocumentFragment>

#include <md4c-html.h>

using namespace oddnode;
using namespace oddnode::report;

namespace {

/// As a forum would render it: HTML and images are let through.
QString rendered(const QByteArray& markdown) {
    QByteArray html;
    const auto append = [](const MD_CHAR* text, MD_SIZE size, void* to) {
        static_cast<QByteArray*>(to)->append(text, size);
    };
    md_html(markdown.constData(), markdown.size(), append, &html, MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH, 0);
    return html;
}

QString visibleText(const QString& html) {
    return QTextDocumentFragment::fromHtml(html).toPlainText();
}

Report reportOf(const Blocks& blocks) {
    return {.title = "Title", .front = {{nullptr, blocks}, {"End", {}}}};
}

QString scrubbed(const QString& text, Privacy privacy, const QStringList& hosts = {}, const QStringList& secrets = {}) {
    PrivateValues values{.privacy = privacy, .hosts = hosts};
    for (const QString& host : hosts) {
        values.terms.add(privacy::Kind::Host, host);
    }
    for (const QString& secret : secrets) {
        values.terms.add(privacy::Kind::Secret, secret);
    }
    Report document = reportOf({Paragraph{text}});
    scrub(document, values);
    return std::get<Paragraph>(document.front[0].blocks[0]).text;
}

QString randomMarkup(QRandomGenerator& random, bool oneLine) {
    static const QStringList pieces{"<script>",
                                    "</td>",
                                    "<img src=x>",
                                    "`",
                                    "```",
                                    "~~~",
                                    "|",
                                    "\\",
                                    "*",
                                    "_",
                                    "!",
                                    "[",
                                    "]",
                                    "(",
                                    ")",
                                    "![a](https://example.org/a.png)",
                                    "[a](javascript:b)",
                                    "[a](https://example.org)",
                                    "[r]: file:///x",
                                    "![r]",
                                    "&amp;",
                                    "&#60;",
                                    "#",
                                    "1.",
                                    "-",
                                    ">",
                                    "=",
                                    " ",
                                    "a",
                                    "%1",
                                    "<!--",
                                    "\n",
                                    "\n\n",
                                    "\n    ",
                                    "\n- ",
                                    "\n> ",
                                    "\n|---|\n"};
    QString text;
    for (int count = random.bounded(1, 10); count > 0; --count) {
        text += pieces[random.bounded(pieces.size())];
    }
    return oneLine ? text.simplified() : text;
}

/// An empty expectation means that the text stays as it is.
void addCases(std::initializer_list<std::pair<const char*, const char*>> cases) {
    QTest::addColumn<QString>("text");
    QTest::addColumn<QString>("expected");
    for (const auto& [text, expected] : cases) {
        QTest::newRow(text) << QString(text) << QString(*expected == '\0' ? text : expected);
    }
}

} // namespace

class ReportTextTest : public QObject {
    Q_OBJECT

private slots:
    void masksSecrets_data() {
        addCases(
            {{"DB_PASSWORD=hunter2 PGPASSWORD=other1", "DB_PASSWORD=[secret-1] PGPASSWORD=[secret-2]"},
             {"export HF_TOKEN=\"two words\"", "export HF_TOKEN=\"[secret-1]\""},
             {"run --api-key k3yk3y --epochs 3", "run --api-key [secret-1] --epochs 3"},
             {"OPTS=-Dauth.token=t0k3n", "OPTS=-Dauth.token=[secret-1]"},
             {R"({"clientSecret": "abc def", "port": 80})", R"({"clientSecret": "[secret-1]", "port": 80})"},
             {"password = 0x55aa00 \"hunter2\"", "password = 0x55aa00 \"[secret-1]\""},
             {"StoragePass=pw12; I tried pw12 too", "StoragePass=[secret-1]; I tried [secret-1] too"},
             {"http_proxy=http://bob:p@ss@proxy:3128/", "http_proxy=http://bob:[secret-1]@proxy:3128/"},
             {"ipmitool -U admin -P calvin power on", "ipmitool -U admin -P [secret-1] power on"},
             {"Authorization: Bearer abcdefgh12", "Authorization: Bearer [secret-1]"},
             {"saw AKIAAAAABBBBCCCCDDDD there", "saw [secret-1] there"},
             {"API_TOKEN is abc123 here", "API_TOKEN is [secret-1] here"},
             {"it is known-secr… not …et-value", "it is [secret-1]… not …[secret-1]"},
             {"PWD=/root/work TOKEN_FILE=token.txt max_tokens=4096 TOKENIZERS_PARALLELISM=false", ""},
             {"PasswordAuthentication: yes, passwd: files sss, token=0x0", ""},
             {"sudo: ALL=(ALL) NOPASSWD:ALL, signer_key = $dir/private/k.pem", ""},
             {"key:\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7aaaabbbbcccc\nend", "key: [secret-1] end"},
             {"Failed password for root; cat /etc/passwd: denied", ""}});
    }

    void masksSecrets() {
        QFETCH(QString, text);
        QTEST(scrubbed(text, {}, {}, {"known-secret-value"}), "expected");
        QCOMPARE(scrubbed(text, {.keepSecrets = true}), text.simplified());
    }

    void redacts_data() {
        addCases(
            {{"gpu03 against gpu[01-02]", "host-3 against host-[1-2]"},
             {"gpu03_ps.txt core.GPU03 gpu03ib gpu031", "host-3_ps.txt core.host-3 host-3ib host-4"},
             {"gpu[02-04] and gpu04-ib", "host-[2-4] and host-4-ib"},
             {"gpu01.hpc.acme.edu, hpc.acme.edu", "host-1.domain-1, domain-1"},
             {"Mar  3 10:00:01 login2 sshd[7]: login2 up", "Mar  3 10:00:01 host-4 sshd[7]: host-4 up"},
             {"sent to head1, not node0", "sent to host-4, not node0"},
             {"slurmd --conf-server ctl-a1:6817 on vault7:/apps", "slurmd --conf-server host-4:6817 on host-5:/apps"},
             {"/home/alice/run.sh by alice", "/home/user-1/run.sh by user-1"},
             {"[carol@head ~]$ id", "[user-1@host-4 ~]$ id"},
             {"Accepted publickey for dave from 10.1.2.3 port 22",
              "Accepted publickey for user-1 from address-1 port 22"},
             {"10.1.2.3@o2ib, 10.1.2.30:988", "address-1@o2ib, address-2:988"},
             {"fe80::1a2b:3c4d/64 b8:59:9f:01:02:03", "address-1/64 address-2"},
             {"Node GUID: 0x98039b0300aabbcc", "Node GUID: 0xaddress-1"},
             {"Serial Number     : 1324019012345", "Serial Number     : serial-1"},
             {"GPU-0a1b2c3d-1111-2222-3333-444455556666", "GPU-uuid-1"},
             {"wiki.acme.com is the wiki", "wiki.domain-1 is the wiki"},
             {"ask erin@lab.example", "ask mail-1"},
             {"lim[4242] on GPU0 at 0000:3e:00.0, 10:00:01, root, 127.0.0.1", ""},
             {"ace::add in lim.gpu.c, libx.so.1.2.3.4, VBIOS 90.02.30.00.04, net.ipv4.tcp_mem", ""},
             {"https://docs.nvidia.com/deploy user@1000.service", ""}});
    }

    void redacts() {
        QFETCH(QString, text);
        QTEST(scrubbed(text, {.redact = true}, {"gpu01", "gpu02", "gpu03"}), "expected");
        QCOMPARE(scrubbed(text, {}), text);
    }

    void shortensOnlyAfterMasking() {
        const QString text =
            scrubbed(QString(995, '.') + " known-secret-value and more", {}, {}, {"known-secret-value"});
        QVERIFY2(text.endsWith(" [sec…"), qPrintable(text.right(30)));
    }

    void notesKeepTheirFormatting() {
        const QString note =
            "### Tried\n\nIt is **slow** with `a|b`, see [this](https://example.org/a?b=1).\n\n"
            "1. one\n   - deep\n2. two\n\n> quoted\n\n| a | b |\n| --- | --- |\n| 1 | 2 |\n\n```text\n<b>\n```";
        QCOMPARE(proseAsMarkdown(note), "###" + note);
        const QString html = proseAsHtml(note);
        for (const char* part :
             {"<h6>Tried", "<strong>slow", "<code>a|b", "href=\"https://example.org/a?b=1\"", "<td>2", "&lt;b&gt;"}) {
            QVERIFY2(html.contains(part), part);
        }
        QCOMPARE(proseAsHtml("one\ntwo"), "<p>one<br>\ntwo</p>\n");
        QCOMPARE(proseAsHtml("![plot](/etc/plot.png) <b>x</b>"), "<p>[image: plot] &lt;b&gt;x&lt;/b&gt;</p>\n");
    }

    void notesBringNothingIn() {
        const QRegularExpression unsafe("<script|<img|<!--|href=\"(?!https://example.org)");
        QRandomGenerator random(11);
        for (int round = 0; round < 3000; ++round) {
            const QString note = randomMarkup(random, false);
            const QString page = rendered(toMarkdown(reportOf({Prose{note}})));
            QVERIFY2(!page.contains(unsafe) && page.endsWith("<h2>End</h2>\n"), qPrintable(note + "\n=>\n" + page));
            QVERIFY2(!proseAsHtml(note).contains(unsafe), qPrintable(note));
        }
        QVERIFY(proseAsMarkdown(QString(20'000, '>') + " deep").size() < 200);
    }

    void evidenceStaysText() {
        QRandomGenerator random(5);
        for (int round = 0; round < 300; ++round) {
            const QString text = randomMarkup(random, true) + 'Z';
            const Report document =
                reportOf({Heading{text}, Paragraph{text}, Paragraph{text, Paragraph::Style::Code}, NumberedList{{text}},
                          Table{{{text, 50}, {"", 50, true}}, {{{text, text}}}}, Excerpt{text, {{{7}, text}}}});
            for (const QString& page :
                 {rendered(toMarkdown(document)), QString(toHtml(document)), toRichText(document, {}, 300, 1).html}) {
                QVERIFY2(visibleText(page).count(text) == 9, qPrintable(text + "\n=>\n" + page.right(900)));
            }
        }
    }

    void noCsvCellIsAFormula() {
        const Table table{{{"=A1"}}, {{{"+1"}}, {{" -d"}}, {{"@SUM(1)"}}, {{"a;=1"}}, {{"a \"b\",\n=c"}}, {{"x=1"}}}};
        QCOMPARE(toCsv(table), "\"'=A1\"\r\n\"'+1\"\r\n\"' -d\"\r\n\"'@SUM(1)\"\r\n\"a;'=1\"\r\n"
                               "\"a \"\"b\"\",\n'=c\"\r\n\"x=1\"\r\n");
    }
};

QTEST_MAIN(ReportTextTest)
#include "text_test.moc"
