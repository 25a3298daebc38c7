#include "models/report/analysis_json.h"

#include "models/report/json_values.h"

namespace oddnode {
namespace {

QString kindName(FindingKind kind) {
    switch (kind) {
    case FindingKind::Crash:
        return "crash";
    case FindingKind::KnownFault:
        return "known_fault";
    case FindingKind::Difference:
        break;
    }
    return "difference";
}

double rounded(double score) {
    return std::round(score * 10) / 10;
}

QJsonArray namesJson(const std::vector<NodeId>& nodes, const Incident& incident) {
    QJsonArray names;
    for (const NodeId node : nodes) {
        names.append(incident.node(node).name);
    }
    return names;
}

QJsonObject findingJson(const Finding& finding, const Incident& incident) {
    QJsonArray evidence;
    for (const Evidence& place : finding.evidence) {
        evidence.append(QJsonObject{
            {"node", incident.node(place.node).name}, {"file", place.file()}, {"line", orNull(place.originalLine())}});
    }
    QJsonArray keys;
    for (const Atom key : finding.keys) {
        keys.append(key.text());
    }
    return {{"id", finding.id},
            {"kind", kindName(finding.kind)},
            {"title", finding.title},
            {"nodes", namesJson(finding.nodes, incident)},
            {"value", orNull(finding.value)},
            {"usual", orNull(finding.usual)},
            {"advice", orNull((finding.meaning + ' ' + finding.advice).trimmed())},
            {"meaning", orNull(finding.meaning)},
            {"next_step", orNull(finding.advice)},
            {"confidence", orNull(finding.confidence)},
            {"links", QJsonArray::fromStringList(finding.links)},
            {"details", QJsonArray::fromStringList(finding.details)},
            {"category", finding.category},
            {"keys", keys},
            {"score", rounded(finding.score)},
            {"separates", finding.separates},
            {"ruled_out_because", orNull(finding.ruledOutBecause)},
            {"evidence", evidence}};
}

} // namespace

QJsonArray findingsJson(const std::vector<Finding>& findings, const Incident& incident) {
    QJsonArray array;
    for (const Finding& finding : findings) {
        array.append(findingJson(finding, incident));
    }
    return array;
}

QJsonArray problemsJson(const std::vector<Problem>& problems) {
    QJsonArray array;
    for (const Problem& problem : problems) {
        array.append(QJsonObject{{"file", problem.file}, {"message", problem.message}});
    }
    return array;
}

QJsonObject analysisJson(const Analysis& analysis) {
    const Incident& incident = *analysis.incident;
    QJsonArray nodes;
    for (const NodeRank& rank : analysis.ranking) {
        nodes.append(QJsonObject{{"name", incident.node(rank.node).name},
                                 {"score", rounded(rank.score)},
                                 {"anomalous", rank.anomalous},
                                 {"cohort", analysis.cohorts.at(rank.cohort).name}});
    }
    return {{"schema", 1},
            {"verdict", analysis.verdict},
            {"nodes", nodes},
            {"findings", findingsJson(analysis.findings, incident)},
            {"ruled_out", findingsJson(analysis.ruledOut, incident)},
            {"problems", problemsJson(analysis.problems)}};
}

} // namespace oddnode
