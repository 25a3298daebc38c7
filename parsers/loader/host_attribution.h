#pragma once

#include "models/domain/document.h"
#include "parsers/loader/layout.h"

namespace oddnode {

struct PlacedDocument {
    QString node;
    Placement::Basis basis = Placement::Basis::Guess;
    Document document;
};

/// Hands stacks, and a scheduler's word on each host, to the hosts that the text names. A job's output thus becomes a
/// document for each host in it.
void attributeToHosts(std::vector<PlacedDocument>& documents);

} // namespace oddnode
