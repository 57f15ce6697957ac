#include "mail/mailbox/folder_names.h"

#include <unicode/unistr.h>

#include "base/hash.h"
#include "base/strings.h"
#include "mail/text/fold.h"

namespace riddle {
namespace {

constexpr const char* kImapCharset = "IMAP-mailbox-name";

// As the common mail clients name them.
constexpr std::string_view kTrashNames =
    "trash|deleted|deleted items|deleted messages|bin|papierkorb|gelöscht|gelöschte elemente|"
    "gelöschte objekte|corbeille|éléments supprimés|papelera|elementos eliminados|cestino|"
    "posta eliminata|lixeira|reciclagem|itens excluídos|itens eliminados|prullenbak|prullenmand|"
    "verwijderde items|papperskorg|papperskorgen|borttaget|papirkurv|slettet post|"
    "slettede elementer|roskakori|poistetut|kosz|elementy usunięte|koš|kôš|odstraněná pošta|kuka|"
    "lomtár|törölt elemek|çöp kutusu|silinmiş öğeler|κάδος|διαγραμμένα|корзина|удаленные|удалённые|"
    "кошик|видалені|ゴミ箱|ごみ箱|削除済みアイテム|已删除|已删除邮件|废纸篓|垃圾桶|刪除的郵件|"
    "휴지통|지운 편지함";
constexpr std::string_view kOwnMailNames =
    "drafts|draft|sent|sent items|sent mail|sent messages|sent-mail|outbox|templates|entwürfe|"
    "gesendet|gesendete elemente|gesendete objekte|postausgang|vorlagen|brouillons|envoyés|"
    "éléments envoyés|messages envoyés|borradores|enviados|elementos enviados|bozze|inviata|"
    "posta inviata|rascunhos|enviadas|itens enviados|concepten|verzonden|verzonden items|utkast|"
    "skickat|kladder|sendt|sendt post|sendte elementer|luonnokset|lähetetyt|szkice|kopie robocze|"
    "wersje robocze|wysłane|elementy wysłane|koncepty|odeslané|odeslaná pošta|piszkozatok|"
    "elküldött elemek|taslaklar|gönderilmiş öğeler|πρόχειρα|απεσταλμένα|черновики|отправленные|"
    "чернетки|надіслані|下書き|送信済み|送信済みアイテム|送信済みトレイ|草稿|草稿箱|已发送|"
    "已发送邮件|寄件備份|임시 보관함|보낸 편지함";
constexpr std::string_view kJunkNames =
    "junk|junk e-mail|junk email|junk mail|spam|bulk mail|junk-e-mail|spamverdacht|unerwünscht|"
    "courrier indésirable|indésirables|indésirable|pourriel|pourriels|correo no deseado|no deseado|"
    "posta indesiderata|indesiderata|lixo|lixo eletrônico|lixo eletrónico|ongewenst|"
    "ongewenste e-mail|skräp|skräppost|uønsket mail|uønsket post|søppelpost|roskaposti|niechciane|"
    "wiadomości-śmieci|nevyžádaná|nevyžádaná pošta|levélszemét|gereksiz|önemsiz e-posta|"
    "ανεπιθύμητα|спам|нежелательная почта|небажана пошта|迷惑メール|垃圾邮件|垃圾郵件|스팸|"
    "정크 메일";

}  // namespace

std::string as_stored_by_imap(std::string_view name) {
  const icu::UnicodeString text = icu::UnicodeString::fromUTF8(name);
  std::string stored(text.extract(0, text.length(), nullptr, 0, kImapCharset), '\0');
  text.extract(0, text.length(), stored.data(), static_cast<std::uint32_t>(stored.size()),
               kImapCharset);
  return stored;
}

std::string as_shown_by_imap(std::string_view name) {
  if (!contains(name, "&")) return std::string(name);
  std::string shown;
  icu::UnicodeString(name.data(), static_cast<std::int32_t>(name.size()), kImapCharset)
      .toUTF8String(shown);
  return as_stored_by_imap(shown) == name ? shown : std::string(name);
}

FolderUse use_of_folder(std::string_view name) {
  static const StringMap<FolderUse> kUses = [] {
    StringMap<FolderUse> uses;
    for (const std::string_view names : {kTrashNames, kOwnMailNames, kJunkNames}) {
      for (const std::string_view one : split(names, '|')) {
        uses[fold(one)] = names == kJunkNames ? FolderUse::junk : FolderUse::unsorted;
      }
    }
    return uses;
  }();
  const auto found = kUses.find(name);
  return found == kUses.end() ? FolderUse::other : found->second;
}

}  // namespace riddle
