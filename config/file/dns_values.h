// The types of value in the settings that have to do with DNS.
#pragma once

#include "config/dns_settings.h"
#include "config/file/setting.h"

namespace riddle {

SettingValue as_dns_servers(std::vector<SocketAddress>& target);
/// `3s`, `500ms`, or a number of seconds.
SettingValue as_dns_timeout(std::chrono::milliseconds& target);
SettingValue as_auth_methods(AuthMethods& target);
SettingValue as_own_authserv_id(std::string& target);
SettingValue as_networks(std::vector<Network>& target);

SettingValue as_dns_lists(std::vector<DnsList>& target, SettingTable (*table_of)(DnsList&));
SettingValue as_zone(std::string& target);
SettingValue as_listed_fields(std::vector<FieldKind>& target);
SettingValue as_list_answers(std::vector<Network>& target);

}  // namespace riddle
