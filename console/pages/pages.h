// What answers each route, by the file that has it. Each may throw Error, which is shown.
#pragma once

#include "console/pages/visit.h"

namespace riddle::web {

// signing_in.cpp
Response sign_in_page(Visit& visit);
Response sign_in(Visit& visit);
Response sign_out(Visit& visit);
Response account_page(Visit& visit);
Response change_password(Visit& visit);

// overview.cpp
Response overview_page(Visit& visit);
Response run_checks(Visit& visit);

// messages.cpp
Response messages_page(Visit& visit);
Response message_page(Visit& visit);
Response download_message(Visit& visit);
Response download_attachment(Visit& visit);

// message_actions.cpp
Response release_messages(Visit& visit);
Response mark_messages(Visit& visit);
Response list_their_senders(Visit& visit);

// senders.cpp
Response senders_page(Visit& visit);
Response list_sender(Visit& visit);

// rules.cpp
Response rules_page(Visit& visit);
Response rule_page(Visit& visit);
Response measure_rule(Visit& visit);
Response veto_rule(Visit& visit);

// editor.cpp
Response editor_page(Visit& visit);
Response check_draft(Visit& visit);
Response test_draft(Visit& visit);
Response save_draft(Visit& visit);
Response remove_rule(Visit& visit);
Response suggest_draft(Visit& visit);

// trying.cpp
Response try_page(Visit& visit);
Response try_message(Visit& visit);

// learning.cpp
Response learning_page(Visit& visit);
Response report_page(Visit& visit);
Response retrain(Visit& visit);
Response roll_back(Visit& visit);
Response lift_rollback(Visit& visit);

// generation.cpp
Response generation_page(Visit& visit);

// changes.cpp
Response changes_page(Visit& visit);
Response undo_change(Visit& visit);
/// For `change_rows.html`: the last few that touched a message or a rule.
View changes_to(Visit& visit, const std::string& target);

}  // namespace riddle::web
