// The types of value that only one or two settings have.
#pragma once

#include "config/file/setting.h"
#include "config/settings.h"

namespace riddle {

SettingValue as_version();
/// There must be one at least.
SettingValue as_rule_files(std::vector<std::string>& target);
SettingValue as_rule_files_or_none(std::vector<std::string>& target);
SettingValue as_charset(std::string& target);
SettingValue as_authserv_ids(std::vector<std::string>& target);
SettingValue as_fallback(Action& target, Fallback use);

SettingValue as_address(SocketAddress& target);
SettingValue as_address(std::optional<SocketAddress>& target);
SettingValue as_file_mode(std::optional<mode_t>& target);
SettingValue as_redis_address(RedisAddress& target);

SettingValue as_labels(LabelActions& target, SettingTable (*table_of)(LabelSettings&));
SettingValue as_subject_prefix(std::string& target);
SettingValue as_headers(std::vector<std::pair<std::string, std::string>>& target);

SettingValue as_mailboxes(RetrainSettings& retrain);
SettingValue as_subfolders(RetrainSettings& retrain);
SettingValue as_learner_options(RetrainSettings& retrain);
SettingValue as_learner_option(RetrainSettings& retrain, const std::string& name);

}  // namespace riddle
