#include "models/analysis/ranking/relevance.h"

#include <re2/re2.h>
#include <re2/set.h>
#include <toml++/toml.h>

namespace oddnode {
namespace {

constexpr std::array listNames{"cohort_keys", "role_programs", "job_starters", "trouble_words", "harmless_messages"};

struct KeyEntry {
    std::string pattern;
    std::string example;
    KeyKnowledge knowledge;
    /// Needed only to fill in a group's \1.
    std::shared_ptr<const RE2> compiled;
};

struct ListEntry {
    size_t list = 0;
    std::shared_ptr<const RE2> pattern;
    std::string example;
};

struct Mistake {
    const toml::node* where = nullptr;
    std::string what;
};

RE2::Options quietOptions() {
    RE2::Options options;
    options.set_log_errors(false);
    options.set_max_mem(std::int64_t{64} << 20U);
    return options;
}

/// Reads one table's fields, and remembers the first thing wrong with them.
class Fields {
public:
    explicit Fields(const toml::table& table) : m_table(&table) {}

    template <typename Value>
    std::optional<Value> get(const char* name) {
        m_read.insert(name);
        const toml::node* node = m_table->get(name);
        auto value = node != nullptr ? node->value<Value>() : std::nullopt;
        if (node != nullptr && !value) {
            fail(std::string(name) + " has the wrong type", node);
        }
        return value;
    }

    template <size_t count>
    std::optional<size_t> choice(const char* name, const std::array<const char*, count>& choices) {
        const auto word = get<std::string>(name);
        const auto found = std::ranges::find(choices, word.value_or(""));
        if (word && found == choices.end()) {
            fail(std::string(name) + " cannot be \"" + *word + '"', m_table->get(name));
        }
        return found == choices.end() ? std::nullopt : std::optional<size_t>(found - choices.begin());
    }

    std::shared_ptr<const RE2> compile(const std::string& pattern) {
        auto compiled = std::make_shared<const RE2>(pattern, quietOptions());
        if (pattern.empty() || !compiled->ok()) {
            fail("match must be a regular expression: " + compiled->error(), m_table->get("match"));
        }
        return compiled;
    }

    void fail(const std::string& what, const toml::node* where = nullptr) {
        m_mistake = m_mistake.value_or(Mistake{where != nullptr ? where : m_table, what});
    }

    std::optional<Mistake> finish() {
        for (const auto& [name, node] : *m_table) {
            if (!m_read.contains(std::string(name.str()))) {
                fail("there is no field " + std::string(name.str()), &node);
            }
        }
        return m_mistake;
    }

private:
    const toml::table* m_table;
    std::set<std::string> m_read;
    std::optional<Mistake> m_mistake;
};

KeyEntry readKeyEntry(Fields& fields, bool isTrusted) {
    static constexpr std::array categories{"GPU",    "Processes", "Logs",    "Software", "Settings",
                                           "Kernel", "Storage",   "Network", "Hardware"};
    static constexpr std::array comparisons{"exact",    "version", "set",     "list",
                                            "capacity", "gauge",   "counter", "identity"};
    const auto weight = [&](const char* name, double otherwise) {
        const double value = fields.get<double>(name).value_or(otherwise);
        if (std::isnan(value) || value < 0 || value > Relevance::highest) {
            fields.fail(std::string(name) + " must be from 0 to 30");
        }
        return value;
    };
    KeyEntry entry{fields.get<std::string>("match").value_or(""), fields.get<std::string>("example").value_or("")};
    KeyKnowledge& known = entry.knowledge;
    known.category = categories.at(fields.choice("category", categories).value_or(4));
    known.weight = weight("weight", known.weight);
    known.absentWeight = weight("absent", known.weight);
    known.extraWeight = weight("extra", known.weight);
    known.group = fields.get<std::string>("group").value_or("");
    known.followsHardware = fields.get<bool>("hardware").value_or(false);
    known.followsLoad = fields.get<bool>("by_load").value_or(false);
    if (const auto comparison = fields.choice("compare", comparisons)) {
        known.comparison = static_cast<Comparison>(*comparison);
    }
    known.gap = fields.get<double>("gap").value_or(known.gap);
    known.ratio = fields.get<double>("ratio").value_or(known.ratio);
    known.limit = fields.get<double>("limit");
    known.direction =
        static_cast<KeyKnowledge::Direction>(fields.choice("direction", std::array{"both", "high", "low"}).value_or(0));
    // Compiling every built-in pattern twice would slow each start; a test checks those.
    if (!isTrusted || known.group.find('\\') != std::string::npos) {
        entry.compiled = fields.compile(entry.pattern);
    }
    return entry;
}

ListEntry readListEntry(Fields& fields) {
    const auto list = fields.choice("name", listNames);
    if (!list) {
        fields.fail("a list needs a name");
    }
    return {list.value_or(0), fields.compile(fields.get<std::string>("match").value_or("")),
            fields.get<std::string>("example").value_or("")};
}

bool matches(const ListEntry& entry, std::string_view text) {
    return entry.list >= static_cast<size_t>(NameList::TroubleWords) ? RE2::PartialMatch(text, *entry.pattern)
                                                                     : RE2::FullMatch(text, *entry.pattern);
}

template <typename Entry, typename Read>
std::vector<Entry> readTables(const toml::table& file, const char* name, std::vector<Mistake>& mistakes, Read read) {
    std::vector<Entry> entries;
    const toml::node* tables = file.get(name);
    if (tables == nullptr) {
        return entries;
    }
    if (!tables->is_array_of_tables()) {
        mistakes.push_back({tables, std::string("write each entry under [[") + name + "]]"});
        return entries;
    }
    for (const toml::node& table : *tables->as_array()) {
        Fields fields(*table.as_table());
        Entry entry = read(fields);
        if (const auto mistake = fields.finish()) {
            mistakes.push_back(*mistake);
        } else {
            entries.push_back(std::move(entry));
        }
    }
    return entries;
}

} // namespace

struct Relevance::Data {
    /// The first match decides.
    std::vector<KeyEntry> keys;
    std::vector<ListEntry> lists;
    std::unordered_set<Atom> ignored;

    const KeyEntry* find(std::string_view key) {
        std::call_once(compiledOnce, [this] {
            for (const KeyEntry& entry : keys) {
                allKeys.Add(entry.pattern, nullptr);
            }
            allKeys.Compile();
        });
        std::vector<int> matched;
        return allKeys.Match(key, &matched) ? &keys.at(static_cast<size_t>(std::ranges::min(matched))) : nullptr;
    }

    std::once_flag compiledOnce;
    RE2::Set allKeys{quietOptions(), RE2::ANCHOR_BOTH};
};

Relevance::Relevance() : m_data(std::make_shared<Data>()) {}

std::vector<Problem> Relevance::add(const QString& fileName, const QByteArray& toml) {
    toml::table file;
    try {
        file = toml::parse(toml.toStdString());
    } catch (const toml::parse_error&) {
        return {}; // RuleBook reads the same file, and reports this
    }
    std::vector<Mistake> mistakes;
    auto next = std::make_shared<Data>();
    next->keys = readTables<KeyEntry>(file, "key", mistakes,
                                      [&](Fields& fields) { return readKeyEntry(fields, fileName.startsWith(":/")); });
    next->lists = readTables<ListEntry>(file, "list", mistakes, readListEntry);
    if (const toml::node* ignore = file.get("ignore")) {
        const toml::array* keys = ignore->as_array();
        if (keys == nullptr || !(keys->empty() || keys->is_homogeneous<std::string>())) {
            mistakes.push_back({ignore, "ignore must be a list of keys in quotes"});
        } else {
            for (const toml::node& key : *keys) {
                next->ignored.emplace(key.value_or(std::string_view()));
            }
        }
    }
    std::ranges::copy(m_data->keys, std::back_inserter(next->keys));
    std::ranges::copy(m_data->lists, std::back_inserter(next->lists));
    next->ignored.insert(m_data->ignored.begin(), m_data->ignored.end());
    m_data = next;

    std::vector<Problem> problems;
    problems.reserve(mistakes.size());
    for (const auto& [where, what] : mistakes) {
        problems.push_back({fileName, QString("line %1: %2. That entry is left out until it is corrected.")
                                          .arg(where->source().begin.line)
                                          .arg(toQString(what))});
    }
    return problems;
}

KeyKnowledge Relevance::about(Atom key) const {
    const KeyEntry* entry = m_data->find(key.view());
    KeyKnowledge known = entry != nullptr ? entry->knowledge : KeyKnowledge();
    if (entry != nullptr && entry->compiled) {
        RE2::Extract(key.view(), *entry->compiled, entry->knowledge.group, &known.group);
    }
    if (m_data->ignored.contains(key)) {
        known.weight = known.absentWeight = known.extraWeight = 0;
    }
    return known;
}

bool Relevance::isIn(NameList list, std::string_view text) const {
    return std::ranges::any_of(m_data->lists, [&](const ListEntry& entry) {
        return entry.list == static_cast<size_t>(list) && matches(entry, text);
    });
}

QStringList Relevance::failingExamples() const {
    QStringList failing;
    for (const KeyEntry& entry : m_data->keys) {
        if (m_data->find(entry.example) != &entry) {
            failing.append(toQString(entry.example));
        }
    }
    for (const ListEntry& entry : m_data->lists) {
        if (!matches(entry, entry.example)) {
            failing.append(toQString(entry.example));
        }
    }
    return failing;
}

} // namespace oddnode
