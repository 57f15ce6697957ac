# yaml-language-server: $schema=rules.schema.json
# Starter rules. They catch spam from the first day, with no training and no DNS.
# Each rule adds points, and 5 points make spam. A rule of 0 points is a sign that good mail shows too: it counts only
# where another rule names it. The last group adds points where signs coincide.
# `riddle explain` shows the points of a message. Run `riddle check` on this file after a change.
version: 1
rules:
  # Kinds of mail that other rules spare.

  - id: delivery-report
    description: A bounce, an abuse report or an automatic answer, which may quote spam and be oddly built
    when:
      - any:
          - content_type:
              in: [message/delivery-status, message/global-delivery-status, message/feedback-report,
                message/disposition-notification, text/rfc822-headers]
          - header.x-failed-recipients: {exists: true}
          - header.auto-submitted: {has: auto-replied}
          - header.from: {has: mailer-daemon}
          - all:
              - not: {body.type: {is: text/html}}
              - not: {html.tag: {in: [center, area]}}
              - any:
                  - header.from:
                      has: [postmaster, post master, mail delivery, mail administrator, mailadmin, system administrator]
                  - subject:
                      has: [undeliverable, undelivered mail, returned mail, delivery status notification,
                        delivery failure, delivery failed, failure notice, could not be delivered, not delivered,
                        non-delivery, mail delivery, delivery report, mail failure, error sending, abuse report,
                        auto reply, autoreply, automatic reply, unzustellbar, non remis, メールエラー, 送信エラー, 配信エラー, 配信不能,
                        out of office]
                  - body.shown:
                      has: [user unknown, unknown user, diagnostic-code, final-recipient, permanent error, fatal errors]
    points: 0
    examples:
      match: [{from: MAILER-DAEMON@mx.example, subject: Returned mail}]
      no_match: [{from: jo@shop.example, subject: Your delivery}]

  - id: quotes-other-mail
    description: A reply or a report, whose words may be someone else's
    when:
      - any:
          - rule: delivery-report
          - content_type: {is: message/rfc822}
          - all: [{subject: {has: [fw, fwd]}}, {body.shown: {has: [forwarded message, original message]}},
              {from.verified: {exists: true}}]
          - all:
              - not: {header.to: {has: undisclosed}}
              - any: [{not: {body.type: {is: text/html}}}, {html.tag: {is: blockquote}}, {body.shown: {has: [wrote,
                  from, ticket]}}]
              - any: [{header.in-reply-to: {exists: true}}, {header.references: {exists: true}}]
              - any:
                  - subject: {has: [re, aw, sv, antw, res, fw, fwd, wg, tr, 回复]}
                  - body.shown: {has: [wrote, writes, original message]}
    points: 0
    examples:
      match: [{subject: "Re: Lunch", header.in-reply-to: <1@example.org>}]
      no_match: [{subject: "Re: Lunch"}]

  - id: discussion-list
    description: Came through a list that its members write to, which may rewrite From and Reply-To
    when:
      - any:
          - header.list-post: {contains: mailto}
          - header.mailing-list: {exists: true}
          - header.x-mailman-version: {exists: true}
      - any: [{body.shown.size: {gt: 1000}}, {not: {html.tag: {in: [center, area]}}}]
    points: 0
    examples:
      match: [{header.list-post: "<mailto:dev@lists.example>"}]
      no_match: [{header.list-unsubscribe: "<https://shop.example/leave>"}]

  - id: designed-html
    description: Laid out with tables and a style sheet, as the templates of shops and services are
    when:
      - html.tag: {is: table}
      - html.tag: {is: style}
      - html.tag: {is: head}
      - not: {html.tag: {is: area}}
    points: 0
    examples:
      match: [{header.content-type: text/html, raw.body: "<head><style></style></head><table></table>"}]
      no_match: [{header.content-type: text/html, raw.body: <p>Hello</p>}]

  - id: offers-to-leave
    description: Has the small print of bulk mail, such as how to get no more of it
    when:
      - body.shown:
          has: [unsubscribe, can't see the images, can't see images, cannot see the images, unsubscribed, unsub,
            opt out, optout, no longer wish, no longer want, stop receiving, stop these, do not want these,
            do not want more, don't want to receive, stop future, future emails, future messages, future mailings,
            to be removed, remove me, remove yourself, prefer not to receive, not wish to receive, not want to receive,
            abmelden, désinscrire, désabonner, darse de baja, afmelden]
    points: 0
    examples:
      match: [{body: Opt out here.}]
      no_match: [{body: See you at noon}]

  - id: newsletter
    description: Bulk mail that can be left, from a campaign, a charity or a sender that looks ordinary
    when:
      - any:
          - all: [{rule: offers-to-leave}, {body.shown: {has: [paid for by, tax deductible, registered charity]}}]
          - all:
              - header.list-unsubscribe: {exists: true}
              - body.shown:
                  has: &appeal [paid for by, donate, contribute, chip in, petition, take action, add your name]
          - all:
              - header.list-unsubscribe: {contains: [<, "https:"]}
              - any: [{body.shown.size: {gt: 300}}, {all: [{rule: designed-html}, {url.count: {gt: 4}}]}]
              - any: [{url: {contains: "https://"}}, {url.count: {gt: 12}}, {url: {exists: false}}]
              - not:
                  rule: [brand-in-sender-name, advert-as-sender-name, throwaway-sender-domain, borrowed-sender-domain,
                    random-sender-address, bare-html]
              - not: {defect: {in: [duplicate-header, missing-boundary, unknown-encoding, bad-content-type]}}
              - any: [{url.count: {gt: 12}}, {not: {url.shown: {contains: storage.googleapis.com}}}]
    points: 0
    examples:
      match: [{header.list-unsubscribe: "<https://shop.example/leave>", body.shown.size: 900}]
      no_match: [{header.list-unsubscribe: "<https://shop.example/leave>", body: Click}]

  - id: verified-business
    description: SPF or DKIM shows that it is from its domain, and that is no free mailbox and no sharing service
    when:
      - from.verified: {exists: true}
      - not: {rule: [free-mail-sender, shared-through-a-service]}
    points: 0
    examples:
      match: [{from: jo@shop.example, from.verified: shop.example}]
      no_match: [{from: example@gmail.com, from.verified: gmail.com}, {from: jo@shop.example}]

  - id: addresses-a-group
    description: Speaks to friends or colleagues, or names a day, as honest mail to hidden recipients does
    when:
      - body.shown:
          has: [hi all, hello all, dear all, hey all, everyone, everybody, can anyone, does anyone, folks, guys,
            dear friends, dear parents, dear members, dear colleagues, rsvp, monday, tuesday, wednesday, thursday,
            friday, saturday, sunday, zusammen, à tous, a todos]
      - body.shown.size: {lt: 1000}
    points: 0
    examples:
      match: [{body: "Hi all, we have moved."}]
      no_match: [{body: Hello dear}]

  # Failed authentication. These need `verify` (or `trusted_authserv_ids`) in the settings.

  - id: dmarc-fail
    description: DMARC failed, so nothing shows that the mail is from the domain in From
    when:
      - auth.dmarc: {is: fail}
      - not: {auth.dmarc: {is: pass}}
      - not: {rule: discussion-list}
    points: 1.5
    examples:
      match: [{auth.dmarc: fail}]
      no_match: [{auth.dmarc: temperror}, {auth.dmarc: fail, header.list-post: "<mailto:dev@lists.example>"}]

  - id: dmarc-fail-enforced
    description: DMARC failed, and the domain asks that such mail be quarantined or rejected
    when:
      - auth.dmarc: {is: fail}
      - not: {auth.dmarc: {is: pass}}
      - auth.dmarc.policy: {in: [quarantine, reject]}
    points: 2.5
    examples:
      match: [{auth.dmarc: fail, auth.dmarc.policy: quarantine}]
      no_match: [{auth.dmarc: fail, auth.dmarc.policy: none}]

  - id: dmarc-fail-reject
    description: DMARC failed, and the domain asks for rejection; with the two rules above, 5 points
    when:
      - rule: dmarc-fail
      - auth.dmarc.policy: {is: reject}
    points: 1
    examples:
      match: [{auth.dmarc: fail, auth.dmarc.policy: reject}]
      no_match: [{auth.dmarc: fail, auth.dmarc.policy: quarantine}]

  - id: spf-fail
    description: SPF failed, and no signature makes up for it
    when:
      - auth.spf: {in: [fail, softfail]}
      - not: {auth.dkim: {is: pass}}
      - not: {auth.dmarc: {in: [pass, fail]}}
    points: 1
    examples:
      match: [{auth.spf: softfail}]
      no_match: [{auth.spf: fail, auth.dkim: pass}, {auth.spf: none}]

  - id: broken-signature
    description: A DKIM signature is wrong, and no other is right
    when:
      - auth.dkim: {is: fail}
      - not: {auth.dkim: {is: pass}}
      - not: {auth.dmarc: {in: [pass, fail]}}
      - not: {rule: discussion-list}
    points: 0.5
    examples:
      match: [{auth.dkim: fail}]
      no_match: [{auth.dkim: temperror}]

  # Who the sender claims to be.

  - id: name-poses-as-address
    description: The display name is an address at another domain than the real one
    when:
      - from.posing_as: {exists: true}
      - not: {from: {has: [ticket, reply, bounce]}}
      - not: {from.name: {has: [via, on behalf of]}}
      - not: {rule: [discussion-list, newsletter, delivery-report]}
    points: 2.5
    examples:
      match: [{from: '"service@bank.example" <x@evil.example>'}]
      no_match: [{from: '"jo@example.org" <jo@example.org>'}]

  - id: brand-in-sender-name
    description: The display name is a much-imitated brand, and the domain is none of those brands'
    when:
      - any:
          - from.name:
              has: &brands [paypal, pay pal, amazon, netflix, microsoft, office 365, office365, onedrive, sharepoint,
                icloud, itunes, apple id, apple support, apple pay, docusign, wetransfer, dropbox, facebook, instagram,
                whatsapp, linkedin, ebay, spotify, disney plus, hulu, siriusxm, sirius xm, mcafee, norton antivirus,
                norton security, norton 360, norton support, lifelock, geek squad, geeksquad, totalav, dhl, fedex, usps,
                ups delivery, ups express, ups package, royal mail, evri, dpd, postnl, canada post, correios, colissimo,
                chronopost, wells fargo, bank of america, chase bank, chase online, citibank, capital one,
                american express, navy federal, usaa, hsbc, barclays, bradesco, mastercard, western union, moneygram,
                venmo, zelle, cash app, cashapp, coinbase, binance, metamask, trust wallet, trezor, ledger live,
                walmart, costco, home depot, lowe's, kohl's, walgreens, cvs, sam's club, sams club, best buy,
                ace hardware, harbor freight, tractor supply, dick's sporting, omaha steaks, marriott,
                southwest airlines, delta airlines, state farm, xfinity, t-mobile, verizon, lidl, temu, shein, dewalt,
                makita, ray-ban, oral-b, postbank, commerzbank, pfizer, rolex, hmrc, internal revenue service,
                アマゾン]
          - from.name:
              in: [apple, google, gmail, outlook, yahoo, norton, chase, ups, irs, fbi, ledger, target, lowes, kohls,
                aaa, aarp, aldi, disney+, paramount+]
      - not:
          any: &real-brand
            # The brand's name under .com or a country's domain.
            - from.domain:
                matches: '(^|\.)(paypal|amazon|netflix|microsoft|apple|google|yahoo|docusign|ebay|spotify|mcafee|norton|dhl|fedex|ups|dpd|postnl|correios|colissimo|chronopost|hsbc|barclays|bradesco|americanexpress|capitalone|mastercard|westernunion|binance|walmart|costco|homedepot|lowes|bestbuy|marriott|t-mobile|lidl|shein|dewalt|makita|pfizer|target|aldi|postbank|commerzbank)\.(com|[a-z]{2}|com?\.[a-z]{2})$'
            - from.domain:
                under: [aws.com, amazonaws.com, amazon.jobs, primevideo.com, office.com, office365.com,
                  microsoftonline.com, sharepointonline.com, azure.com, email.icloud.com, itunes.com, docusign.net,
                  wetransfer.com, dropbox.com, dropboxmail.com, facebook.com, facebookmail.com, meta.com, instagram.com,
                  whatsapp.com, linkedin.com, disneyplus.com, paramountplus.com, hulu.com, hulumail.com, siriusxm.com,
                  lifelock.com, nortonlifelock.com, geeksquad.com, totalav.com, usps.com, royalmail.com, evri.com,
                  canadapost.ca, canadapost-postescanada.ca, laposte.fr, wellsfargo.com, bankofamerica.com, bofa.com,
                  chase.com, citi.com, citibank.com, aexp.com, navyfederal.org, usaa.com, moneygram.com, venmo.com,
                  zellepay.com, cash.app, square.com, coinbase.com, metamask.io, trustwallet.com, trezor.io, ledger.com,
                  kohls.com, walgreens.com, cvs.com, cvshealth.com, samsclub.com, acehardware.com, harborfreight.com,
                  tractorsupply.com, dickssportinggoods.com, dcsg.com, omahasteaks.com, southwest.com, delta.com,
                  statefarm.com, xfinity.com, comcast.com, verizon.com, verizonwireless.com, temu.com, temuemail.com,
                  sheinemail.com, ray-ban.com, oralb.com, rolex.com, aaa.com, aarp.org, gov, gov.uk]
            # Brands have more domains than any list, and most of them hold the name.
            - from.verified: {contains: [amazon, microsoft, paypal, costco, walmart, marriott, verizon, capitalone,
                hsbc, barclay, mastercard, fedex, dhl, lidl, cvs]}
            - from: {has: [mailer-daemon, postmaster]}
            - content_type: {is: message/delivery-status}
            - rule: discussion-list
    points: 3.5
    examples:
      match: [{from: PayPal Service <help@evil.example>}, {from: UPS <parcel@evil.example>}]
      no_match: [{from: PayPal <service@mail.paypal.co.uk>}, {from: Jo Norton <jo@example.org>}]

  - id: brand-in-subject
    description: The subject names such a brand, and the domain is none of those brands'
    when:
      - subject.shown: {has: *brands}
      - not: {any: *real-brand}
    points: 0
    examples:
      match: [{from: help@evil.example, subject: Your Netflix membership}]
      no_match: [{from: info@netflix.com, subject: Your Netflix membership}]

  - id: look-alike-sender
    description: The From domain is spelled to be mistaken for a well-known one
    when:
      - from.look_alike_of:
          in: &imitated [paypal.com, amazon.com, apple.com, icloud.com, microsoft.com, microsoftonline.com, office.com,
            outlook.com, google.com, facebook.com, instagram.com, linkedin.com, netflix.com, docusign.com, docusign.net,
            dropbox.com, wetransfer.com, adobe.com, fedex.com, usps.com, wellsfargo.com, bankofamerica.com, chase.com,
            citibank.com, capitalone.com, americanexpress.com, coinbase.com, binance.com, walmart.com]
    points: 4
    examples:
      match: [{from: service@paypa1.com}]
      no_match: [{from: service@paypal.com}]

  - id: throwaway-sender-domain
    description: The sender is under a top-level domain that is bought cheaply and in bulk
    when:
      - any:
          - from.domain:
              under: &throwaway [xyz, top, click, icu, buzz, cyou, cfd, sbs, bond, rest, monster, quest, beauty, hair,
                skin, makeup, mom, lol, lat, pics, autos, boats, homes, motorcycles, yachts, christmas, gq, ml, cf, tk,
                ga, pw, bid, loan, date, faith, racing, review, stream, trade, cricket, accountant, download, webcam,
                men, gdn, cam, uno, my.id, biz.id, web.id, sa.com, za.com, ru.com]
          # Small businesses use these too, so they count only if nothing vouches for the sender.
          - all:
              - from.tld:
                  in: [work, fun, site, website, space, online, store, shop, club, live, life, best, vip, today, guru]
              - from.verified: {exists: false}
              - not: {all: [{from.tld: {in: [shop, store]}}, {rule: designed-html}, {body.shown.size: {gt: 200}}]}
    points: 1.5
    examples:
      match: [{from: offers@example.click}]
      no_match: [{from: offers@click.example}]

  - id: borrowed-sender-domain
    description: The sender uses the default domain of a cloud account
    when:
      - from.domain:
          under: [onmicrosoft.com, firebaseapp.com, web.app, appspot.com, cloudapp.azure.com, duckdns.org, ddns.net,
            dynu.net]
      - not: {from: {has: [mailer-daemon, postmaster]}}
    points: 1.5
    examples:
      match: [{from: noreply@example.firebaseapp.com}]
      no_match: [{from: noreply@example.org}]

  - id: random-sender-address
    description: The sender's address looks typed at random
    when:
      - any:
          # Three pairs of letters that words and names seldom have.
          - all:
              - header.from: {contains: &rare-pairs [bq, bx, cj, cq, cv, cx, dq, dx, fj, fk, fq, fv, fx, fz, gj, gq, gv,
                  gx, jf, jg, jj, jq, jw, jx, jz, kq, kx, pj, pk, pq, pv, px, pz, qb, qc, qd, qf, qg, qh, qj, qk, ql,
                  qm, qn, qp, qq, qr, qs, qt, qv, qw, qx, qy, qz, vb, vd, vf, vg, vj, vk, vq, vv, vw, vz, wj, wq, wv,
                  wx, xb, xd, xf, xg, xj, xk, xq, xv, xw, xz, zq, zx], at_least: 3}
              - from: {contains: *rare-pairs}
          - from.domain: {matches: ['[bcdfghjklmnpqrstvwxz]{8}', '[a-z][0-9]+[a-z]+[0-9]+[a-z]+[0-9]']}
          - from: {matches: ['[qjx][bcdfgjkqvwxz]{3}', '^[a-z0-9]*[g-z][0-9]+[a-z]+[0-9]+[g-z][a-z0-9]*@']}
      # Help desks and relays put long tokens in their addresses.
      - not: {from: {matches: '^[^@]{32}'}}
      - not: {from: {contains: [+, "=", xn--, mailer-daemon@, postmaster@]}}
      - not: {rule: discussion-list}
    points: 1.5
    examples:
      match: [{from: info@xkqzvbtw.example}, {from: k3ut7p2m@shop.example}]
      no_match: [{from: jschmidt@rechtsschutz.example}]

  - id: free-mail-sender
    description: The sender has a free mailbox
    when:
      - from.domain:
          in: &free-mail [gmail.com, googlemail.com, yahoo.com, yahoo.co.uk, yahoo.co.jp, yahoo.com.hk, yahoo.co.in,
            yahoo.fr, yahoo.es, yahoo.de, yahoo.it, yahoo.ca, ymail.com, rocketmail.com, hotmail.com, hotmail.co.uk,
            hotmail.fr, outlook.com, outlook.fr, outlook.es, live.com, msn.com, aol.com, aim.com, icloud.com, mail.com,
            email.com, usa.com, post.com, consultant.com, accountant.com, financier.com, europe.com, gmx.com, gmx.net,
            gmx.de, web.de, mail.ru, bk.ru, list.ru, inbox.ru, rambler.ru, yandex.com, yandex.ru, zoho.com,
            zohomail.com, proton.me, protonmail.com, 163.com, 126.com, qq.com, sina.com, naver.com, rediffmail.com,
            libero.it, seznam.cz, wp.pl, excite.com, lycos.com, netscape.net, juno.com]
      - not: {rule: discussion-list}
    points: 0
    examples:
      match: [{from: example@gmail.com}]
      no_match: [{from: jo@example.org}]

  - id: answers-go-to-free-mail
    description: Replies go to a free mailbox that is not the sender's
    when:
      - reply_to.other: {under: *free-mail}
      - reply_to.domain: {in: *free-mail}
      # Contact forms and billing services do this for their users.
      - any:
          - from.verified: {exists: false}
          - rule: [free-mail-sender, undisclosed-recipients]
      - not: {rule: [discussion-list, newsletter, quotes-other-mail]}
      - not: {subject: {has: &web-form [form, submission, new enquiry, new inquiry, message from, message via]}}
    points: 1.5
    examples:
      match: [{from: director@bank.example, reply_to: example@gmail.com}]
      no_match: [{from: example@gmail.com, reply_to: example@gmail.com}]

  - id: office-at-free-mail
    description: A department, a bank or an official writes from a free mailbox
    when:
      - rule: free-mail-sender
      - from.name:
          has: [billing, world bank, fbi, interpol, western union, claims, compensation, atm, courier, no reply,
            noreply, invoice, payment, payments, order, orders, receipt, subscription, renewal, support, helpdesk,
            help desk, customer service, customer care, security, account, admin, administrator, department, dept,
            notification, confirmation, alert, bank, united nations, imf, federal, lottery, rewards, barrister,
            diplomat, loan, loans, funds]
    points: 1.5
    examples:
      match: [{from: Billing Department <example@gmail.com>}]
      no_match: [{from: Billing Department <billing@shop.example>}]

  - id: advert-as-sender-name
    description: The display name is a slogan or an alarm, and names nobody
    when:
      - any:
          - from.name:
              has: [congratulations, congrats, thank you, final notice, last notice, order confirmation,
                shipping confirmation, you received, eligibility, free sample, free trial, free quote, survey panel,
                savings program, lawsuit, naughty, fuck, sex, spins, prize, bonus, special offer, exclusive offer,
                payment failed, account suspended, cloud support, cloud security, cloud account, storage full,
                security alert, protection expired, tracking update, delivery update, express delivery, parcel, trick,
                breakthrough, remedy, belly, fungus, prostate, pain relief, erection, erectile, flirt, horny, milf,
                dating, partner offer, solar savings, you won, you've won, winner, claim your, free spins, casino,
                jackpot, payout, giveaway, gift card, reward, payment declined, cloud storage, storage alert, antivirus,
                virus alert, mail server, email server, email admin, mail admin, email support, email security, webmail,
                mailbox, cpanel, package delivery, delivery notice, pending package, shipment, unclaimed, weight loss,
                fat burner, keto, cbd, gummies, tinnitus, neuropathy, blood sugar, miracle, cialis, levitra, pills,
                meds, penis, enlargement, enhancement, replica, hookup, sexy, singles, affiliate, ad partner,
                auto insurance, car insurance, life insurance, home warranty, debt relief, timeshare, gutter, gutters,
                walk-in, insurance quotes, loan offer, loan approval, fast cash, credit repair, anti-aging, hair growth,
                hearing aids, nerve pain, joint pain, diet, detox, brides, gewinnspiel, paketdienst]
          - from.name: {in: [cloud, storage, delivery, package, rewards, confirmation, thank you, notice, offer]}
          - from.name: {contains: [viagra, $$, __]}
          - from.name: {contains: _, at_least: 2}
          - from.name: {matches: '([a-z]\.){4}[a-z]'}
      - not: {rule: discussion-list}
      - not: {from: {has: [mailer-daemon, postmaster]}}
    points: 1.5
    examples:
      match: [{from: Cloud Storage <a@evil.example>}]
      no_match: [{from: Jo Bloggs <jo@example.org>}]

  - id: shared-through-a-service
    description: A form, a shared file or an invitation, whose words any user of the service can choose
    when:
      - any:
          - all: [{from: {has: [shares, comments, forms, calendar, groups, photos, sharing]}}, {from: {has: [noreply,
              no reply, notification]}}]
          - content_type: {is: text/calendar}
    points: 0
    examples:
      match: [{from: forms-noreply@service.example}]
      no_match: [{from: jo@example.org}]

  - id: stock-sender
    description: The name starts with a courtesy title, or the address looks mass-produced
    when:
      - any:
          - from.name: {matches: '^(mr|mrs|miss|ms|madam|sir|barr|barrister|sgt|capt|engr|hon)\b'}
          - all: [{rule: free-mail-sender}, {from: {matches: '[a-z]([0-9]{5}|[03-9][0-9]{3})[0-9a-z]*@'}}]
          - header.from: {contains: *rare-pairs, at_least: 2}
          - from.name: {contains: _}
          - from.tld: {in: [info, biz, pro, us, cc, su, world, link, email, digital, one, ltd]}
    points: 0
    examples:
      match: [{from: Mrs. Grace Example <grace@example.org>}]
      no_match: [{from: Missy Example <missy@example.org>}]

  # Disguised and hidden text.

  - id: styled-letters
    description: The subject or the name is set in mathematical or circled letters, which slip past word filters
    when:
      - any:
          - subject:
              matches_verbatim: &styled '[\x{1D400}-\x{1D7FF}\x{24B6}-\x{24E9}\x{1F130}-\x{1F169}\x{1D00}-\x{1D22}]{2}'
          - from.name: {matches_verbatim: *styled}
      - not: {rule: quotes-other-mail}
    points: 2.5
    examples:
      match: [{subject: 𝗬𝗼𝘂𝗿 𝗽𝗮𝗿𝗰𝗲𝗹 is here}]
      no_match: [{subject: Your parcel is here}]

  - id: mixed-alphabets
    description: Words have look-alike letters of another alphabet in them
    when:
      - disguise: {is: mixed-scripts}
      - not: {rule: [quotes-other-mail, discussion-list]}
    points: 2
    examples:
      match: [{subject: "Your P\u0430yp\u0430l account"}]
      no_match: [{subject: Привет from Jo}]

  - id: invisible-characters
    description: Words of the subject or the name are broken up by invisible characters
    when:
      - any:
          - subject:
              matches_verbatim: &invisible '[A-Za-z][\x{200B}-\x{200F}\x{2060}-\x{2064}\x{FEFF}\x{332}-\x{34F}]+[A-Za-z]'
          - from.name: {matches_verbatim: *invisible}
    points: 2
    examples:
      match: [{subject: "Your pass\u200bword"}]
      no_match: [{subject: Your password}]

  - id: misspelled-on-purpose
    description: A word that filters look for is split by dots, or has digits in place of letters
    when:
      - any:
          - subject:
              has: &misspelled [v1agra, viagr4, vlagra, viagara, viiagra, c1alis, cia1is, ciali5, medz, pen1s, p3nis,
                p0rn, s3x, fr33, m0ney, l0an, 0ffer, 0rder, c0nfirm, c0nfirmation, c0ngratulations, acc0unt, passw0rd,
                inv0ice, lnvoice, paypa1, paypai, amaz0n, arnazon, netfiix, netfllx, micr0soft, n0rton, nort0n, c0stco,
                costc0, wa1mart, waimart, l0wes, icioud, cl0ud, b1tcoin, bitc0in, y0u, y0ur]
          - from.name: {has: *misspelled}
          - subject: {matches: '[a-z][._*][a-z][._*][a-z][._*][a-z][._*][a-z][._*][a-z]'}
          - body.shown: {has: [v1agra, vlagra, c1alis, cia1is, medz, pen1s, acc0unt, b1tcoin, bitc0in, y0ur]}
      - not: {rule: quotes-other-mail}
    points: 2.5
    examples:
      match: [{subject: C0nfirm your 0rder}]
      no_match: [{subject: Confirm your order}]

  - id: hidden-filler
    description: Much hidden text stands beside little that is shown
    when:
      - any:
          - all: [{html.hidden.size: {gt: 500}}, {body.shown.size: {lt: 1500}}, {not: {rule: newsletter}}]
          - all: [{html.hidden.size: {gt: 4000}}, {body.shown.size: {lt: 2000}}]
      - html.hidden: {contains: [a, e, i, o, u], at_least: 90}
      - not: {rule: delivery-report}
    points: 2
    examples:
      match:
        - html.hidden.size: 600
          html.hidden: "aeiouaeiouaeiouaeiouaeiouaeiouaeiouaeiouaeiouaeiouaeiouaeiouaeiouaeiouaeiouaeiouaeiouaeiou"
      no_match: [{header.content-type: text/html, raw.body: "<p hidden>This week's news</p><p>Hello</p>"}]

  - id: padded-html
    description: Blank lines push filler out of sight, or a great deal of HTML shows next to nothing
    when:
      - any:
          - all: [{rule: bare-html}, {body.size: {gt: 6KB}}, {body.shown.size: {lt: 600}}, {attachment.count: {is: 0}}]
          - all: [{html.tag: {in: [applet, textarea, xmp, noembed]}}, {body.shown.size: {lt: 1000}}]
          - raw.body: {contains: <br><br><br><br><br><br><br><br><br><br><br><br>}
          - all: [{body.size: {gt: 30KB}}, {body.shown.size: {lt: 300}}, {attachment.count: {is: 0}},
              {url: {exists: true}}]
      - content_type: {is: text/html}
      - not: {rule: [quotes-other-mail, newsletter]}
    points: 1.5
    examples:
      match: [{header.content-type: text/html, raw.body: Win<br><br><br><br><br><br><br><br><br><br><br><br>oak}]
      no_match: [{header.content-type: text/html, raw.body: Hello<br><br>Jo}]

  - id: needless-encoding
    description: Plain letters of the subject are written as codes, which no mail program does
    when:
      - raw.header.subject: {matches: '[?][Qq][?].*=6[1-9A-F]=[67][0-9]'}
      - not: {raw.header.subject: {contains: ["=1B", "=1b", "?Big5", "?big5", "?BIG5", "_JIS", "_jis"]}}
    points: 2
    examples:
      match: [{header.subject: "=?utf-8?Q?=57=69=6E=6E=65=72?="}]
      no_match: [{header.subject: "=?utf-8?Q?Caf=C3=A9?="}]

  - id: random-tag-in-subject
    description: The subject ends in a tag set far apart, which makes each copy different
    when:
      - raw.header.subject: {matches: '[^ ] {10,}[^ ]{1,14} *$'}
      - not: {rule: quotes-other-mail}
    points: 2
    examples:
      match: [{subject: "Low rates            xkqt"}]
      no_match: [{subject: Low rates}]

  - id: unfilled-template
    description: The sender's program left a placeholder where a name or a random word should be
    when:
      - any:
          - subject:
              matches: '[\[{%#](e-?mail|user(name)?|domain|rand[a-z_0-9]*|rnd[a-z_0-9]*|-email-)[\]}%#]{1,2}([ ,!]|$)'
          - header.from: {contains: ["{rand", "[rand", "%rand", "{email}", "[email]"]}
      - not: {rule: [quotes-other-mail, discussion-list]}
    points: 2
    examples:
      match: [{subject: "Notice for {email}"}]
      no_match: [{subject: Notice by email}]

  # Links.

  - id: link-text-names-other-host
    description: A link's text names one host and leads to another, as click tracking also does
    when:
      - url.posing_as: {exists: true}
      - not: {url.domain: {under: [sendgrid.net, mandrillapp.com, awstrack.me, pstmrk.it, list-manage.com]}}
    points: 0
    examples:
      match: [{header.content-type: text/html, raw.body: '<a href="https://evil.example/">www.bank.example</a>'}]
      no_match: [{header.content-type: text/html, raw.body: '<a href="https://bank.example/">www.bank.example</a>'}]

  - id: link-poses-as-brand
    description: A link's text names a bank or a sign-in site, and the link leads elsewhere
    when:
      - url.posing_as:
          in: [paypal.com, icloud.com, microsoftonline.com, office.com, netflix.com, docusign.net, wetransfer.com,
            wellsfargo.com, bankofamerica.com, chase.com, citibank.com, capitalone.com, americanexpress.com, hsbc.co.uk,
            coinbase.com, binance.com, metamask.io, amazon.co.jp]
      - not:
          url.domain:
            under: [safelinks.protection.outlook.com, urldefense.com, urldefense.proofpoint.com, mimecast.com]
      - not: {rule: [newsletter, quotes-other-mail]}
    points: 2.5
    examples:
      match:
        - header.content-type: text/html
          raw.body: '<a href="https://evil.example/">https://www.paypal.com/signin</a>'
      no_match: [{header.content-type: text/html, raw.body: '<a href="https://www.paypal.com/">www.paypal.com</a>'}]

  - id: look-alike-link
    description: A link's domain is spelled to be mistaken for a well-known one
    when:
      - url.look_alike_of: {in: *imitated}
      - not: {rule: quotes-other-mail}
    points: 3.5
    examples:
      match: [{body: "Sign in at https://rnicrosoft.com/"}]
      no_match: [{body: "Sign in at https://microsoft.com/"}]

  - id: link-to-ip-address
    description: A link leads to a public IP address in place of a name, other than in a long list of links
    when:
      - url.domain: {matches: '^[0-9]+\.[0-9]+\.[0-9]+\.[0-9]+$|^\[?[0-9a-f]*:[0-9a-f:.]+\]?$'}
      - not: {url.domain: {matches: '^(0|10|127|192\.168|169\.254|172\.(1[6-9]|2[0-9]|3[01]))\.[0-9.]+$'}}
      - any: [{body.shown.size: {lt: 1500}}, {url.count: {lt: 15}}]
      - not: {rule: quotes-other-mail}
    points: 2
    examples:
      match: [{body: "See http://203.0.113.9/offer"}]
      no_match: [{body: "The printer is at http://192.168.1.20/"}]

  - id: link-hides-its-host
    description: A link's host is escaped, written as one number, or put behind a false one
    when:
      - url: {matches: '^https?://([a-z0-9.]*%[3-7][0-9a-f][a-z0-9.]*%|[^/?#@:]+@|0x[0-9a-f]|[0-9]{8,}(/|$))'}
      - not: {rule: [quotes-other-mail, newsletter]}
    points: 2
    examples:
      match: [{body: "http://bank.example@evil.example/"}]
      no_match: [{body: "https://social.example/@jo"}]

  - id: page-in-cloud-storage
    description: A link opens a web page in a storage bucket or on IPFS, to borrow the host's good name
    when:
      - any:
          - url.shown:
              matches:
                - '(storage\.googleapis\.com|storage\.cloud\.google\.com|amazonaws\.com|\.core\.windows\.net|digitaloceanspaces\.com|linodeobjects\.com|backblazeb2\.com|wasabisys\.com|aliyuncs\.com|appdomain\.cloud|\.r2\.dev)/[^?]*(\.s?html?($|[?#])|#)'
                - '[/.]ipfs[/.]'
          - all:
              - url.domain: {under: [storage.googleapis.com, web.core.windows.net]}
              - body.shown.size: {lt: 600}
      - not: {rule: [quotes-other-mail, discussion-list]}
    points: 2.5
    examples:
      match: [{body: "https://storage.googleapis.com/example/go.html#a1"}]
      no_match: [{body: "https://example.s3.amazonaws.com/logo.png"}]

  - id: link-to-free-hosting
    description: A link leads to a site that anyone can set up without a domain
    when:
      - url.domain:
          under: [web.app, firebaseapp.com, page.link, pages.dev, workers.dev, r2.dev, trycloudflare.com, netlify.app,
            vercel.app, glitch.me, repl.co, replit.app, 000webhostapp.com, weebly.com, weeblysite.com, wixsite.com,
            godaddysites.com, mystrikingly.com, webflow.io, telegra.ph, script.google.com, cloudfunctions.net, run.app,
            translate.goog, duckdns.org, ddns.net, dynu.net, hopto.org, mybluehost.me, ngrok.io, ngrok-free.app,
            surge.sh]
      - not: {rule: [quotes-other-mail, discussion-list, newsletter]}
    points: 1.5
    examples:
      match: [{body: "https://example.pages.dev/login"}]
      no_match: [{body: "https://example.org/pages"}]

  - id: link-to-throwaway-domain
    description: A link leads under a top-level domain that is bought cheaply and in bulk
    when:
      - url.domain: {under: *throwaway}
      - not: {rule: [quotes-other-mail, discussion-list, newsletter]}
    points: 1
    examples:
      match: [{body: "https://example.icu/go"}]
      no_match: [{body: "https://icu.example/go"}]

  - id: link-to-random-host
    description: A link's host starts with a throwaway label, or only a code follows the host
    when:
      - url:
          matches:
            - '^http://[0-9a-f]*([0-9][a-f]|[a-f][0-9]|[0-9]{3})[0-9a-f]+\.[a-z]+\.[a-z]+(/|$)'
            - '^http://[a-z0-9.]+/?\?([a-z]+=)?[0-9a-f]{10}'
      - not: {rule: [quotes-other-mail, discussion-list, newsletter]}
    points: 2
    examples:
      match: [{body: "http://4c7e1.pills.example/"}]
      no_match: [{body: "http://www.shop.example/"}]

  - id: anonymous-link
    description: A link goes through a shortener or a redirector, or to a page or picture that anyone can put up
    when:
      - any:
          - url.domain:
              in: [bit.ly, j.mp, buff.ly, soo.gd, tiny.one, urlz.fr, vk.cc, shorturl.asia, linktr.ee, blogspot.com,
                forms.gle, imageshack.com, servimg.com, casimages.com, bit.do, tinyurl.com, t.co, goo.gl, ow.ly, is.gd,
                v.gd, cutt.ly, rb.gy, rebrand.ly, t.ly, s.id, shorturl.at, tiny.cc, clck.ru, u.to, x.co, qrco.de,
                lnkd.in, imgur.com, ibb.co, postimg.cc, zupimages.net, imgbox.com, pbs.twimg.com, sites.google.com,
                storage.googleapis.com, firebasestorage.googleapis.com]
          - url: {contains: ["google.com/url?", google.com/amp/, bing.com/ck/, docs.google.com/drawings/]}
    points: 0
    examples:
      match: [{body: "https://bit.ly/example"}]
      no_match: [{body: "https://example.org/bit.ly"}]

  - id: link-of-spam-software
    description: A link has the form that programs for mass spamming give to their click counters
    when:
      - url:
          matches:
            - '[/#](cl|un|oop)/[0-9]+_[a-z]{2}/[0-9]+/'
            - '[?&]act=(cl|un|oop)&pid=[0-9]'
            - '[0-9][a-z]{4}[0-9]+[a-z]{10}[0-9]+[a-z]{15}[0-9]'
      - not: {rule: quotes-other-mail}
    points: 2.5
    examples:
      match: [{body: "http://evil.example/cl/123_md/4/56/78"}]
      no_match: [{body: "https://shop.example/cl/123"}]

  - id: link-into-hacked-site
    description: A link opens a page among WordPress's program files, where intruders put theirs
    when:
      - url.shown:
          matches: '/wp-(admin/(css|js|images|includes|maint)|includes|content)/[^?]*(\.php|\.html?|/)($|[?#])'
      - not: {rule: [quotes-other-mail, discussion-list, newsletter]}
    points: 1.5
    examples:
      match: [{body: "https://blog.example/wp-includes/bank/login.php"}]
      no_match: [{body: "https://blog.example/wp-content/uploads/menu.pdf"}]

  - id: link-from-hacked-mailbox
    description: A line or two bring one unencrypted or shortened link, with a greeting or nothing for a subject
    when:
      - body.shown.size: {lt: 300}
      - url.count: {lt: 4}
      - attachment.count: {is: 0}
      - not: {url: {contains: [app.goo.gl, goo.gl/maps, forms.gle]}}
      - any:
          - all: [{url: {matches: '^http://[^./]+\.[^./]+[./].'}}, {not: {url: {contains: ["http://www.",
              "https://"]}}}]
          - all: [{url: {contains: "http://"}}, {url: {contains: .php}}]
          - rule: [anonymous-link, link-into-hacked-site, link-to-throwaway-domain]
      - any:
          - rule: empty-subject
          - subject: {matches: '^((re|fwd?): ?)?(from|for|hi|hey|hello)[ ,:]'}
      - not: {rule: [quotes-other-mail, discussion-list]}
    points: 2.5
    examples:
      match: [{subject: Hey Jo, body: "http://evil.example/oak.php?a=1"}]
      no_match: [{subject: Hey, body: "https://video.example/watch?v=1"}]

  - id: link-carries-an-address
    description: 'A link ends in # and a mail address, with which a false sign-in page fills in its form'
    when:
      - url.shown: {matches: '#[a-z0-9._-]+@[a-z0-9-]+\.[a-z]'}
      - not: {rule: [quotes-other-mail, newsletter]}
    points: 1.5
    examples:
      match: [{body: "https://evil.example/login#jo@example.org"}]
      no_match: [{body: "https://example.org/help#mail"}]

  # Attachments.

  - id: program-attached
    description: An attachment runs as a program when it is opened
    when:
      - attachment.extension:
          in: [exe, scr, pif, bat, cmd, vbs, vbe, jse, wsf, wsh, lnk, hta, cpl, msi, chm, xll, scf]
    points: 4
    examples:
      match: [{attachment.name: setup.exe}]
      no_match: [{attachment.name: setup.pdf}]

  - id: risky-file-attached
    description: An attachment is a disk image, a script, a rare archive or a document with macros
    when:
      - attachment.extension:
          in: [iso, img, vhd, vhdx, ace, arj, lzh, cab, r00, r01, z, uue, js, jar, one, docm, dotm, xlam, pptm, ppam,
            iqy, slk]
      - not: {rule: [quotes-other-mail, discussion-list]}
    points: 2
    examples:
      match: [{attachment.name: Order.iso}]
      no_match: [{attachment.name: Order.docx}]

  - id: attachment-hides-its-type
    description: A file name shows a harmless type before its real one
    when:
      - any:
          - all:
              - attachment.name: {contains: [.pdf., _pdf., ".pdf .", .pdf_, .doc., .docx., _doc., .xls., .xlsx., _xls.,
                  .jpg., .jpeg.]}
              - attachment.extension:
                  in: [exe, scr, com, bat, js, jar, vbs, lnk, iso, img, htm, html, shtml, svg, rar, ace]
          - attachment.name: {matches_verbatim: '\x{202E}'}
      - not: {rule: delivery-report}
    points: 3
    examples:
      match: [{attachment.name: Invoice.pdf.html}]
      no_match: [{attachment.name: Invoice.2.pdf}]

  - id: web-page-attached
    description: A short note brings a web page as a file, or an attached page asks for a password
    when:
      - attachment.extension: {in: [htm, html, shtml, xhtml, svg]}
      - any:
          - attachment.name:
              has: [invoice, payment, remittance, voicemail, voice, audio, fax, payroll, statement, swift, order,
                document, scan]
          - all: [{html.tag: {in: [script, input]}}, {body.shown.size: {lt: 1500}}]
      - not: {rule: [quotes-other-mail, discussion-list]}
    points: 2
    examples:
      match: [{attachment.name: Remittance.html}]
      no_match: [{attachment.name: coverage.html}]

  - id: attachment-without-words
    description: A document, an archive or a picture comes with hardly any text
    when:
      - attachment.extension: {in: [pdf, doc, docx, rtf, xls, xlsx, zip, rar, 7z, gz, jpg, jpeg, png, gif, heic]}
      - body.shown.size: {lt: 120}
    points: 0
    examples:
      match: [{attachment.name: scan.pdf}]
      no_match: [{body: See you at noon}]

  # Broken structure and forged headers.

  - id: impossible-date
    description: The Date has a time zone or a year that does not exist
    when:
      - header.date:
          matches: [':[0-9]{2} [+-](1[5-9]|[2-9][0-9])[0-9]{2}', ' (0[0-9]|2[2-9]|[3-9][0-9])[0-9]{2} [0-9]+:']
      - not: {rule: delivery-report}
    points: 3
    examples:
      match: [{header.date: "Mon, 5 May 2025 10:00:00 -1900"}]
      no_match: [{header.date: "Mon, 5 May 2025 10:00:00 +1300"}]

  - id: malformed-date
    description: The Date lacks a part, or is not a date as mail programs write it
    when:
      - header.date: {exists: true}
      - not: {header.date: {matches: '[0-9] [a-z]{3} [0-9]{4} [0-9]+:[0-9:]+ "?([+-][0-9]{4}|[a-z]{1,4})\b'}}
      - not: {rule: delivery-report}
    points: 1.5
    examples:
      match: [{header.date: "5/5/25 10:00 AM"}]
      no_match: [{header.date: "Mon, 5 May 2025 10:00:00 GMT"}]

  - id: malformed-message-id
    description: The Message-ID is not of the form <name@host>
    when:
      - header.message-id: {exists: true}
      - not: {header.message-id: {matches: '^ ?<[^@ <>]+@[^@ <>]+>'}}
      - not: {rule: delivery-report}
    points: 1
    examples:
      match: [{header.message-id: <12345@>}]
      no_match: [{header.message-id: <12345@example.org>}]

  - id: missing-header
    description: There is no Date or no Message-ID
    when:
      - any: [{header.date: {exists: false}}, {header.message-id: {exists: false}}]
    points: 0
    examples:
      match: [{subject: Hello}]
      no_match: [{header.date: "Mon, 5 May 2025 10:00:00 GMT", header.message-id: <1@example.org>}]

  - id: malformed-sender
    description: From or Reply-To is a list of addresses, or From has no address at a real domain in mail that has HTML
    when:
      - any:
          - header.reply-to: {contains: "@", at_least: 5}
          - raw.header.from: {matches: ['> *,.*<', '^[^"<(]*,[^"<]*@.*,', '^ *"[^"]*" *,']}
          - all:
              - header.from: {exists: true}
              - not: {from.domain: {matches: '\.[^.0-9]{2}[^.]*$'}}
              - content_type: {is: text/html}
              - url: {exists: true}
      - not: {rule: delivery-report}
    points: 2
    examples:
      match: [{header.from: "Shop <a@shop.example>, Prize <b@evil.example>"}]
      no_match: [{header.from: '"Bloggs, Jo" <jo@example.org>'}]

  - id: forged-mail-program
    description: The headers imitate a desktop mail program, in a way that the program never writes them
    when:
      - any:
          # Outlook's ids hold the time, which starts with 01.
          - header.message-id:
              matches: '^<[0-9a-f]{4}([1-9a-f][0-9a-f]|0[02-9a-f])[0-9a-f]{6}\$[0-9a-f]{8}\$[0-9a-f]{8}@'
          # These programs send plain text beside their HTML.
          - all:
              - header.x-mailer:
                  has: [outlook express, microsoft outlook, microsoft office outlook, the bat, internet mail service]
              - body.type: {is: text/html}
      - not: {rule: quotes-other-mail}
    points: 2.5
    examples:
      match: [{header.x-mailer: Microsoft Outlook Express 6.00, header.content-type: text/html, raw.body: <p>Hello</p>}]
      no_match: [{header.x-mailer: Microsoft Outlook 16.0, body: Hello}]

  - id: broken-mime
    description: The structure is broken in a way that mail programs do not break it
    when:
      - any:
          - defect:
              in: [duplicate-header, missing-boundary, unclosed-multipart, unknown-encoding, bad-content-type,
                long-preamble]
          - all: [{body.type: {in: [multipart/report, multipart/digest, multipart/parallel]}},
              {content_type: {is: text/html}}]
      - not: {rule: [quotes-other-mail, discussion-list]}
    points: 1.5
    examples:
      match: [{header.content-type: multipart/mixed; boundary=x, raw.body: Hello}]
      no_match: [{body: Hello}]

  - id: carelessly-built
    description: Headers that belong together do not come together, or the text is not in the charset that it declares
    when:
      - any:
          - all: [{content_type: {is: text/html}}, {header.mime-version: {exists: false}}]
          - all: [{header.x-msmail-priority: {exists: true}}, {header.x-mimeole: {exists: false}}]
          - defect: {in: [unknown-charset, bad-base64, unclosed-html, bad-header-line]}
          - from.name: {contains: "\uFFFD"}
    points: 0
    examples:
      match: [{header.x-msmail-priority: High}]
      no_match: [{body: Hello}]

  - id: html-only
    description: HTML with no plain text beside it, from a sender that is not verified
    when:
      - content_type: {is: text/html}
      - not: {content_type: {is: text/plain}}
      - not: {from.verified: {exists: true}}
    points: 0
    examples:
      match: [{header.content-type: text/html, raw.body: <p>Hello</p>}]
      no_match: [{body: Hello}]

  - id: bare-html
    description: A few centred or headline links, or a picture map, with none of the frame that templates have
    when:
      - html.tag: {in: [a, area]}
      - any:
          - all: [{html.tag: {is: area}}, {body.shown.size: {lt: 1000}}]
          - all:
              - any: [{html.tag: {is: center}}, {all: [{html.tag: {in: [h2, h3]}}, {html.tag: {is: img}},
                  {body.type: {is: text/html}}]}]
              - any: [{not: {html.tag: {is: table}}}, {not: {html.tag: {in: [head, meta]}}}]
              - url.count: {lt: 15}
              - any: [{body.shown.size: {lt: 800}}, {url.count: {lt: 4}}, {not: {url.shown: {contains: ["https://",
                  "http://www."]}}}]
              - not: {html.tag: {is: blockquote}}
    points: 0
    examples:
      match: [{header.content-type: text/html, raw.body: '<center><a href="http://evil.example/">Yours</a></center>'}]
      no_match: [{header.content-type: text/html, raw.body: <p>Hello</p>}]

  - id: thrown-together-advert
    description: Bulk mail in bare HTML, with no encrypted link, or of a few lines with a picture or an anonymous link
    when:
      - any:
          - all: [{header.list-unsubscribe: {exists: true}}, {body.shown.size: {lt: 30}}, {html.tag: {is: img}},
              {not: {rule: designed-html}}]
          - all:
              - rule: bare-html
              - url.count: {lt: 20}
              - any: [{rule: [offers-to-leave, anonymous-link, free-mail-sender]}, {html.tag: {is: area}},
                  {header.list-unsubscribe: {exists: true}}]
          - all:
              - rule: offers-to-leave
              - url.shown: {exists: true}
              - url.count: {lt: 13}
              - any:
                  - all:
                      - not: {url: {contains: ["https://", "http://www."]}}
                      - any: [{html.tag: {is: img}}, {header.list-unsubscribe: {exists: true}},
                          {all: [{html.tag: {is: a}}, {body.shown.size: {gt: 300}}]}]
                  - all: [{body.shown.size: {lt: 700}}, {rule: anonymous-link}]
                  - all:
                      - body.shown.size: {lt: 500}
                      - html.tag: {is: a}
                      - not: {rule: designed-html}
                      - any: [{rule: free-mail-sender}, {all: [{rule: html-only}, {html.tag: {in: [img, h2, h3,
                          font]}}]}]
      - not: {rule: [quotes-other-mail, discussion-list, newsletter]}
      - not: {attachment.extension: {is: ics}}
    points: 2
    examples:
      match: [{body: "Sleep well https://bit.ly/a Unsubscribe https://bit.ly/b"}]
      no_match: [{body: "Unsubscribe at https://shop.example/leave"}]

  - id: little-but-a-link
    description: Hardly any text stands beside a link or a picture from the web
    when:
      - url.shown: {exists: true}
      - any:
          - body.shown.size: {lt: 200}
          - all: [{html.tag: {is: img}}, {body.shown.size: {lt: 500}}]
      - not: {rule: discussion-list}
      - any: [{not: {rule: designed-html}}, {rule: anonymous-link}]
    points: 0
    examples:
      match: [{body: "Look http://evil.example/a"}]
      no_match: [{body: See you at noon}]

  - id: picture-for-text
    description: The message is a linked picture with a few words at most, from a sender that is not verified
    when:
      - from.verified: {exists: false}
      - html.tag: {is: img}
      - any: [{not: {rule: designed-html}}, {rule: anonymous-link}, {not: {url.shown: {contains: "https://"}}}]
      - html.tag: {in: [a, area]}
      - url.shown: {exists: true}
      - any:
          - all: [{body.shown.size: {lt: 30}}, {rule: html-only}]
          - all: [{body.shown.size: {is: 0}}, {attachment.count: {is: 0}}]
          - all: [{body.shown.size: {lt: 350}}, {body.shown: {has: [unsubscribe, unsub, opt out, remove, view this,
              view as, view it, online version, abmelden, désinscrire]}}]
      - not: {rule: [quotes-other-mail, newsletter]}
    points: 1.5
    examples:
      match:
        - header.content-type: text/html
          raw.body: '<a href="http://evil.example/"><img src="http://evil.example/a.png"></a>'
      no_match: [{header.content-type: text/html, raw.body: <p>Hello</p>}]

  - id: undisclosed-recipients
    description: To says that the recipients are hidden, or there are very many
    when:
      - any:
          - header.to: {has: [undisclosed, recipients]}
          - to.count: {gt: 12}
          - cc.count: {gt: 12}
    points: 0
    examples:
      match: [{header.to: "undisclosed-recipients:;"}]
      no_match: [{to: jo@example.org}]

  - id: empty-subject
    description: The subject is blank, or only a greeting or a call for attention
    when:
      - any:
          - subject.length: {lt: 2}
          - subject.shown:
              in: [hi, "hi,", hi!, hello, "hello,", hello!, hello., hey, hey!, hi there, hi dear, hello dear, dear,
                my dear, dear friend, greetings, greeting, good day, good morning, good news, how are you,
                "how are you?", attention, attn, urgent, please, reply, re, "re:", "fw:", "fwd:", "re: hi", "re: hello",
                hallo, guten tag, bonjour, hola, olá, ciao]
      - header.message-id: {exists: true}
    points: 0
    examples:
      match: [{subject: Greetings, header.message-id: <1@example.org>}]
      no_match: [{subject: Lunch, header.message-id: <1@example.org>}]

  - id: false-reply
    description: The subject says "Re:", and the message answers nothing
    when:
      - subject: {matches: '^re ?:'}
      - header.in-reply-to: {exists: false}
      - header.references: {exists: false}
      - not: {rule: discussion-list}
    points: 0
    examples:
      match: [{subject: "Re: your payment"}]
      no_match: [{subject: "Re: your payment", header.in-reply-to: <1@example.org>}]

  # Tone. Good mail has all of these at times.

  - id: loud
    description: The subject or the text shouts, or the message marks itself urgent
    when:
      - any:
          - all: [{subject.capitals: {gt: 75%}}, {subject.length: {gt: 10}}]
          - all: [{body.capitals: {gt: 40%}}, {body.shown.size: {gt: 300}}]
          - subject: {contains: "!", at_least: 2}
          - subject: {contains: [__, "**", $$]}
          - from.name: {contains: ["!", "**", "%"]}
          - header.x-priority: {has: "1"}
          - subject: {matches_verbatim: &emoji '[\x{1F300}-\x{1FAFF}\x{2600}-\x{27BF}\x{23F0}\x{23F3}\x{2B50}]'}
          - from.name: {matches_verbatim: *emoji}
    points: 0
    examples:
      match: [{subject: OPEN THIS AT ONCE}, {subject: 🎁 For you}]
      no_match: [{subject: FYI}]

  - id: greets-a-stranger
    description: The greeting would suit anybody, or the reader is known only by a mail address
    when:
      - any:
          - body.shown:
              has: [dear friend, dear member, dear cardholder, dear email owner, hello customer, valued customer,
                dear good friend, my dearest, dear in christ, mon cher, lieber freund, querido amigo, dear manager,
                dear sir, dear sirs, dear madam, dear customer, dear valued, dear user, dear email user,
                dear account holder, dear client, dear beneficiary, dear beloved, dearest one, dear winner,
                dear homeowner, hello dear, hi dear, hello my dear, my dear friend, hello friend, good day,
                greetings to you, compliments of the season, compliment of the day, attention beneficiary,
                attn beneficiary, sehr geehrter kunde, cher client, estimado cliente, prezado cliente, gentile cliente,
                beste klant]
          - subject: {matches: '[a-z0-9]@[a-z0-9-]+\.[a-z]'}
    points: 0
    examples:
      match: [{body: "Dear Sir or Madam,"}]
      no_match: [{body: "Dear Jo,"}]

  - id: hard-sell
    description: The subject or the text presses the reader to click or to buy
    when:
      - any:
          - body.shown:
              has: [click here, confirm here, confirm now, claim here, get it now, get yours, grab yours,
                get started now, start survey, join now, play now, watch now, pay now, update now, renew now,
                verify now, before midnight, before it's too late, click below, click the link below, act now,
                order now, order today, buy now, call now, apply now, claim now, claim your, limited time, don't delay,
                don't miss out, while supplies last, special offer, exclusive offer, risk free, 100% free,
                absolutely free, 100% guaranteed, money back guarantee, no obligation, free quote, lowest price,
                lowest prices, our price, as seen on, save up to, no cost, hurry, what are you waiting for]
              at_least: 2
          - subject.shown:
              has: [act now, claim now, claim your, last chance, limited time, don't miss, today only, expires today,
                expires soon, open immediately, do not ignore, see if you qualify, "% off", "% discount", "% discounts",
                "% cheaper"]
    points: 0
    examples:
      match: [{body: "Act now, while supplies last."}]
      no_match: [{body: Click here for the minutes.}]

  # Bait: what phishing says, and what banks, shops and carriers say too. It counts beside a doubtful sender or link.

  - id: account-bait
    description: Says that an account is in trouble or must be confirmed
    when:
      - any:
          - subject.shown:
              has: &account-bait [billing information, payment information, payment details, update your details,
                unable to renew, failed to renew, storage limit, storage is full, password expires, verify your account,
                verify your identity, confirm your identity, validate your account, update your account,
                update your payment, update your billing, update payment, restore your account, restore access,
                unlock your account, account suspended, account locked, account has been suspended,
                account has been locked, account has been limited, account has been restricted,
                account has been blocked, account will be suspended, account will be closed, account will be deleted,
                account on hold, blocked your account, temporarily suspended, avoid suspension, unusual activity,
                suspicious activity, unusual sign-in, payment declined, payment failed, payment method has expired,
                membership has expired, subscription has expired, subscription expired, tax refund, unpaid toll,
                konto wurde gesperrt, konto gesperrt, bestätigen sie ihre, aktualisieren sie ihre,
                compte a été suspendu, compte suspendu, cuenta ha sido suspendida, cuenta bloqueada,
                verifique su cuenta, conta bloqueada, conta foi bloqueada, pontos expiram, account è stato sospeso,
                account is geblokkeerd, 利用制限, 利用を制限, 本人確認, 情報を更新, 情報の更新, 账户异常, 帐户异常]
          - body.shown: {has: *account-bait}
          - subject.shown:
              has: [account, password, mailbox, storage, subscription, membership, payment, billing, refund, wallet,
                expired, expires, suspended, locked, blocked, verify, verification, confirm, confirmation, attention,
                warning, alert, konto, compte, cuenta, conta, 重要, 緊急, アカウント, action required, final notice,
                last reminder, last attempt, second attempt, 2nd attempt, urgent, important notice]
    points: 0
    examples:
      match: [{body: Your account has been limited.}]
      no_match: [{body: Your account manager is Jo.}]

  - id: parcel-bait
    description: Says that a parcel is held up
    when:
      - any:
          - subject.shown:
              has: &parcel-bait [package is waiting, at our depot, at our warehouse, distribution center, shipping fee,
                delivery fee, parcel is waiting, pending package, pending delivery, package pending, package delivery,
                delivery attempt, missed delivery, failed delivery, delivery suspended, package is on hold,
                parcel is on hold, unable to deliver your, could not deliver your, schedule your delivery,
                reschedule your delivery, confirm your shipping, confirm your delivery, incomplete address,
                incorrect address, customs fee, customs duty, redelivery, unpaid postage, track your package,
                shipping documents, ihr paket, ihre sendung, zollgebühren, votre colis, su paquete, tu paquete,
                sua encomenda, seu pedido foi taxado, uw pakket, il tuo pacco, ditt paket, din pakke, twoja paczka, お荷物,
                再配達]
          - body.shown: {has: *parcel-bait}
          - subject.shown: {has: [your package, your parcel, your shipment, your delivery, paket, colis]}
    points: 0
    examples:
      match: [{subject: Your package is on hold}]
      no_match: [{subject: The Debian package is ready}]

  - id: document-bait
    description: Says that a document, a payment slip or a voice message waits to be opened
    when:
      - any:
          - subject.shown:
              has: &document-bait [shared a document, shared a file, document has been shared, sent you a document,
                secure document, review document, view document, review and sign, new voicemail, voice message, new fax,
                remittance advice, payment advice, payment slip, payment copy, swift copy, bank slip, proforma invoice,
                attached purchase order, new purchase order, request for quotation, attached invoice, overdue invoice,
                outstanding payment, enable editing, enable content]
          - body.shown: {has: *document-bait}
          - subject.shown:
              has: [invoice, purchase order, new order, your order, quotation, rfq, remittance, voicemail]
    points: 0
    examples:
      match: [{body: Find the swift copy attached.}]
      no_match: [{body: The document needs a title.}]

  - id: prize-bait
    description: Says that the reader was chosen, or that a reward waits
    when:
      - any:
          - subject.shown:
              has: &prize-bait [you have won, you've won, you won a, you are a winner, you're a winner,
                you have been selected, you've been selected, you have been chosen, you've been chosen, chance to win,
                win a brand new, gift card, giftcard, free gift, exclusive reward, your reward, your prize, your bonus,
                claim your, claim now, short survey, loyalty program, mystery box, surprise for you, sie haben gewonnen,
                sie wurden ausgewählt, gutschein, gewinner, herzlichen glückwunsch, félicitations, felicidades,
                parabéns, congratulazioni, gefeliciteerd, du har vunnit, du har vundet, du har vunnet, vous avez gagné,
                vous avez été sélectionné, has ganado, has sido seleccionado, você ganhou, hai vinto, je hebt gewonnen,
                u bent geselecteerd, 当選]
          - body.shown: {has: *prize-bait}
          - all:
              - rule: offers-to-leave
              - body.shown:
                  has: ["% off", for free, discount, guarantee, guaranteed, instant access, qualify, quote, "€", "$"]
              - url.count: {lt: 13}
          - subject.shown:
              has: [congratulations, congrats, lucky, eligible, exclusive, you received, you have received, payout,
                cash, grant, unclaimed, "$", "€", "£", winner, win, won, claim, gift, surprise, offer, survey, savings,
                save, sale, qualify, approved, reward, rewards, prize, bonus, free, voucher, giveaway, "% off",
                discount, discounts]
    points: 0
    examples:
      match: [{subject: You have been chosen}]
      no_match: [{subject: We have chosen a date}]

  - id: product-bait
    description: Names something that is mostly sold by spam
    when:
      - any:
          - subject.shown:
              has: &product-bait [abnehmen, lbs, women, sweetie, airdrop, gold kit, coverage, warranty, repairs, roof,
                roofing, solar, energy bill, energy costs, mattress, medicare, burial, seniors, homeowners, debt,
                lawsuit, concealed carry, tactical, survey, gadget, air fryer, tool set, cooler, fat, pounds, cure,
                remedy, naughty, sexy, girls, ladies, spins, btc, nft, potenz, kredit, minceur, diabetes, dementia,
                eyesight, your vision, hearing loss, arthritis, snoring, testosterone, slimming, diet, cannabis, sex,
                lonely, flirt, hookup, private message, my profile, lottery, jackpot, trading, loan, loans, mortgage,
                insurance, settlement, survival, drone, smartwatch, watches, sunglasses, pfizer, drugs, weight loss,
                lose weight, keto, cbd, gummies, blood sugar, blood pressure, tinnitus, neuropathy, nerve pain,
                joint pain, knee pain, back pain, prostate, fungus, wrinkles, anti-aging, hair loss, hearing aids,
                memory loss, ozempic, viagra, cialis, pills, meds, pharmacy, erection, erections, libido, penis, in bed,
                casino, bitcoin, crypto, forex, refinance, credit score, gutter, replacement windows, walk-in tub,
                timeshare, gold ira, electric bill, power bill, flashlight, portable heater, toner, rolex, replica,
                ray-ban, oakley, louis vuitton, antivirus, work from home, make money, dating, singles, porn]
          - from.name: {has: *product-bait}
          - all: [{body.shown: {has: *product-bait, at_least: 2}}, {body.shown.size: {lt: 4000}}]
    points: 0
    examples:
      match: [{subject: Melt belly fat}]
      no_match: [{subject: Minutes of the meeting}]

  # The common scams. Most rules ask for two parts of the story.

  - id: tells-of-a-windfall
    description: Speaks of a death, a gift, a win or a payment long owed
    when:
      - body.shown:
          has: [next of kin, gifted, long awaited, your surname, late husband, late father, late client, late mr,
            deceased, passed away, died in, died of, plane crash, heir, inheritance, unclaimed, dormant, abandoned,
            same surname, same last name, consignment, trunk box, gold bars, gold dust, widow, orphan, orphans,
            orphanage, orphanages, cancer, months to live, refugee camp, contract payment, overdue payment,
            compensation, compensate, compensated, scam victims, scammed, lottery, lotto, jackpot, powerball, winnings,
            your winning, award, awarded, donation, donate, donated, a grant, cash grant, charity, humanitarian,
            less privileged, atm card, atm visa, atm master, your atm, bank draft, cashier's check, beneficiary,
            beneficiaries, in your country, crude oil, erbschaft, spende, spenden, stiftung, gewonnen, witwe, héritage,
            veuve, orphelins, un don, herencia, donación, viuda, herança, doação, donazione, eredità, donatie,
            darowizna]
    points: 0
    examples:
      match: [{body: I am a widow.}]
      no_match: [{body: See you at noon}]

  - id: names-a-fortune
    description: Names a very large sum
    when:
      - any:
          - body.shown:
              has: &large-sum [million, millions, billion, hundred thousand, the sum of, total sum, huge sum,
                huge amount, united states dollars, us$, usd$, "000,000", 000.00 usd, 000.00 euro, "500,000", "800,000",
                "850,000", "750,000", "950,000", 000 usd, 000 euro, 000 euros, 000 dollars, 000 pounds, 1m, 2m, 3m, 4m,
                5m, 6m, 7m, 8m, 9m, 5million, millionen, mio, millones, milhões, milioni, miljoen, milionów]
          - subject.shown: {has: *large-sum}
    points: 0
    examples:
      match: [{body: It is worth $4.5M.}]
      no_match: [{body: It costs $45.}]

  - id: asks-for-an-answer
    description: Begs for a reply or for the reader's particulars
    when:
      - body.shown:
          has: [get back to me, contact dr, nearest airport, reply me, reply back, reply to me, reply for, reply to my,
            kindly reply, kindly contact, kindly respond, kindly send, kindly get, please reply, please respond,
            write me, write back, contact me, contact him, contact her, contact my, contact mr, contact us via,
            email me, urgent response, urgent reply, your response, your reply, hear from you, if interested,
            if you are interested, more details, further details, full name, full names, your name, your address,
            home address, your country, your age, occupation, marital status, direct phone, telephone number,
            your passport, your id, reconfirm, private email, personal email, whatsapp, antworten sie, kontaktieren sie,
            weitere informationen, répondez, contactez, contácteme, responda, contattami]
    points: 0
    examples:
      match: [{body: Kindly reply.}]
      no_match: [{body: See you at noon}]

  - id: fortune-hinted
    description: Has two of the six parts of a letter that offers a fortune, one of them about money
    when:
      - at_least: 2
        of: &fortune
          - rule: tells-of-a-windfall
          - rule: names-a-fortune
          - rule: asks-for-an-answer
          - &dealings {body.shown: {has: [fund, funds, funding, capital, commission, this money, the money,
              this transaction, transfer, into your account, your bank account, foreign partner, partnership,
              your share, your payment, your card, deposited, investment, invest, business deal, proposal, loan, loans,
              western union, moneygram, money gram, fonds, geld, fondos]}}
          - any:
              - rule: greets-a-stranger
              - body.shown:
                  has: [my name is, i am mr, i am mrs, i am miss, i am ms, i am dr, i'm mr, i'm mrs, introduce myself,
                    greetings, attn, as a surprise, your contact, your email address was, your email was, chosen you,
                    selected you, picked you, been selected, been chosen, this is to inform, wish to inform,
                    mein name ist, ausgewählt, je suis, mi nombre es, meu nome]
          - body.shown:
              has: [confidential, confidentiality, top secret, risk free, legitimate, trustworthy, honest,
                your assistance, god, almighty, allah, blessed, barrister, diplomat, diplomatic, rev, pastor, auditor,
                united nations, imf, world bank, central bank, fbi, federal ministry, security company, claims agent,
                army, vertraulich, gott, dieu, dios]
      - any: [{rule: [tells-of-a-windfall, names-a-fortune]}, *dealings]
      - body.shown.size: {lt: 8000}
      - url.count: {lt: 5}
      - not: {rule: [quotes-other-mail, discussion-list, newsletter, addresses-a-group]}
    points: 0
    examples:
      match: [{body: I have an inheritance for you. Kindly reply.}]
      no_match: [{body: Inheritance makes this class hard to read.}]

  - id: fortune-on-offer
    description: Has five parts of such a letter, or fewer beside a large sum or a doubtful mailbox
    when:
      - rule: fortune-hinted
      - any:
          - {at_least: 5, of: *fortune}
          - all:
              - {at_least: 4, of: *fortune}
              - any:
                  - all: [{rule: names-a-fortune}, {rule: [tells-of-a-windfall, free-mail-sender, stock-sender]}]
                  - all: [{rule: tells-of-a-windfall}, {rule: [undisclosed-recipients, answers-go-to-free-mail]}]
          - all: [{at_least: 3, of: *fortune}, {rule: names-a-fortune}, {any: [{rule: answers-go-to-free-mail},
              {all: [{rule: free-mail-sender}, {rule: tells-of-a-windfall}]}]}]
      - any: [{body.shown.size: {lt: 2500}}, {rule: asks-for-an-answer}]
    points: 3
    examples:
      match: [{body: "My late client left funds of 9 million dollars. Send your full name to be next of kin."}]
      no_match: [{body: The project will cost the sum of two million dollars.}]

  - id: stranger-wants-an-answer
    description: A few lines hint at a deal or a friendship, only to get a reply
    when:
      - any:
          - body.shown:
              has: &opener [looking for a serious relationship, i will send you my photo, i saw your profile,
                i am a single woman, looking for a man, your email has won, financial offer, project funding,
                project financing, business proposal, business proposition, proposal for you, i have a proposal,
                i have a business, lucrative, mutual benefit, benefit both of us, profitable business,
                you have a donation, did you receive my previous, did you receive my last, is this email still,
                this email is still active, something important to discuss, important to discuss with you,
                important to tell you, important message for you, reply for more details, write me back,
                tell you more about myself, send you my pictures, be your friend, dear beloved, dearest one,
                know you better, know more about you, know each other, true friendship, never married, search a man,
                looking for love, urgent matter to discuss, geschäftsvorschlag, spende für sie, propuesta de negocio]
          - subject.shown: {has: *opener}
      - body.shown.size: {lt: 1500}
      - not: {rule: [quotes-other-mail, discussion-list, newsletter, addresses-a-group]}
    points: 2.5
    examples:
      match: [{body: "Hello dear, I have a business proposal for you."}]
      no_match: [{body: "Hello Jo, here is the proposal."}]

  - id: mass-mail-from-a-person
    description: Has two marks of a private letter that went to many strangers
    when:
      - at_least: 2
        of:
          - rule: free-mail-sender
          - any: [{rule: answers-go-to-free-mail}, {all: [{reply_to.other: {exists: true}},
              {rule: undisclosed-recipients}]}]
          - all: [{rule: names-a-fortune}, {rule: [tells-of-a-windfall, empty-subject]}, {body.shown.size: {lt: 500}},
              {any: [{rule: asks-for-an-answer}, {not: {rule: free-mail-sender}}]}]
          - all: [{reply_to.other: {under: *free-mail}}, {rule: [greets-a-stranger, loud, false-reply]},
              {url: {exists: false}}]
          - all:
              - body.shown: {contains: ["@gmail.com", "@yahoo.", "@hotmail.", "@outlook.", "@aol.com", "@yandex.",
                  "@mail.", "@gmx.", "@proton", "@163.com", "@qq.com"]}
              - not: {rule: free-mail-sender}
              - any: [{rule: [names-a-fortune, tells-of-a-windfall]}, {reply_to.other: {exists: false}}]
          - header.to: {has: [undisclosed, recipients]}
      - url.count: {lt: 8}
      - not: {rule: [quotes-other-mail, discussion-list, newsletter, addresses-a-group]}
      - not: {subject: {has: *web-form}}
    points: 1
    examples:
      match: [{from: example@gmail.com, header.to: "undisclosed-recipients:;"}]
      no_match: [{from: example@gmail.com, to: jo@example.org}]

  - id: stranger-talks-of-money
    description: Such a letter speaks of money or a bill, or is a few lines that only fish for an answer
    when:
      - rule: mass-mail-from-a-person
      - any:
          - rule: [fortune-hinted, names-a-fortune]
          - all: [{rule: answers-go-to-free-mail}, {header.to: {has: [undisclosed, recipients]}}]
          - all:
              - body.shown.size: {lt: 600}
              - any: [{url: {exists: false}}, {rule: [anonymous-link, answers-go-to-free-mail]}]
              - rule: [free-mail-sender, answers-go-to-free-mail]
              - rule: [undisclosed-recipients, stock-sender, greets-a-stranger, loud, false-reply]
              - any:
                  - rule: [asks-for-an-answer, empty-subject, greets-a-stranger, false-reply, tells-of-a-windfall,
                      attachment-without-words]
                  - *dealings
                  - body.shown:
                      has: [reply, respond, important, opportunity, interested, favor, favour, can we talk, nachricht,
                        mensaje, mensagem, messaggio, wiadomość, mon message, talk to you, discuss, my previous,
                        my last, my message, my mail, my email, my letter, urgent, good news, bitcoin, btc]
                  - subject.shown:
                      has: [invoice, order, payment, receipt, purchase, subscription, renewal, transaction, billing,
                        attn, urgent, greetings, good day, good news, proposal, business, donation, fund]
      - not: {rule: [fortune-on-offer, stranger-wants-an-answer]}
    points: 4
    examples:
      match: [{from: example@gmail.com, header.to: "undisclosed-recipients:;", body: I hold 4 million for you.}]
      no_match: [{from: example@gmail.com, header.to: "undisclosed-recipients:;", body: The party is on Friday.}]

  - id: mailbox-phishing
    description: Says that the reader's mailbox is full, expiring or holding mail back, and how to mend that
    when:
      - any: [{url: {exists: true}}, {reply_to.other: {exists: true}}]
      - body.shown:
          has: [mailbox, webmail, password for, password expires, your email account, your e-mail account,
            your mail account, your email password, your password, mailbox quota, mail quota, email quota,
            incoming messages, incoming mails, incoming emails, pending messages, undelivered messages, ihr postfach,
            votre boîte, su buzón, 邮箱]
      - body.shown:
          has: [keep same password, keep current password, keep my password, use same password, password expires today,
            re-validate, revalidate, validate your mailbox, validate your email account, verify your mailbox,
            upgrade your mailbox, update your mailbox, upgrade your email, increase your quota, exceeded its storage,
            exceeded its quota, avoid deactivation, cancel deactivation, will be deactivated, will be shut down,
            avoid losing your, release messages, release pending, retrieve messages, recover messages,
            receive new messages, not be able to send or receive, unable to send or receive, 邮箱升级, 邮箱备案]
      - not: {rule: [quotes-other-mail, discussion-list]}
    points: 3
    examples:
      match: [{body: "Your mailbox will be deactivated. See https://evil.example/"}]
      no_match: [{body: Your mailbox has moved to the new server.}]

  - id: threat-to-an-account
    description: A short notice to nobody by name, or with a deadline, says that only a link saves an account
    when:
      - body.shown:
          has: [account, access, your card, mailbox, password, your page, membership, your item, package, parcel,
            wallet, konto, compte, cuenta, conta]
      - body.shown:
          has: [suspended, suspension, locked, blocked, disabled, deactivated, terminated, restricted, been limited,
            banned, a hold, on hold, irregular, unusual, lose access, be closed, be deleted, be returned, sent back,
            gesperrt, suspendu, suspendida, bloqueada]
      - any:
          - rule: [greets-a-stranger, undisclosed-recipients]
          - body.shown: {has: [24 hours, 48 hours, 72 hours, 24hrs, 48hrs, failure to, stunden, heures, horas]}
      - body.shown.size: {lt: 600}
      - url.count: {gt: 0}
      - url.count: {lt: 6}
      - not: {rule: [quotes-other-mail, discussion-list, newsletter, designed-html, mailbox-phishing, sextortion]}
      - not: {body.shown: {has: [did not request, didn't request, safely ignore]}}
    points: 2
    examples:
      match: [{body: "Your account will be locked in 24 hours. https://evil.example/"}]
      no_match: [{body: "Your account is ready. https://shop.example/"}]

  - id: storage-or-antivirus-scare
    description: Threatens that photos will be deleted, or that a device is open to viruses
    when:
      - any:
          - body.shown:
              has: &scare [your cloud is, out of cloud storage, storage limit reached, renew your storage,
                renew your cloud, your cloud storage, your cloud account, your cloud data, photos are at risk,
                may be permanently removed, have been infected, has been infected with,
                photos and videos will be deleted, photos and videos will be removed, photos will be deleted,
                files will be lost, data will be lost forever, cloud storage is full, cloud storage full,
                cloud account has been locked, cloud subscription, not backing up, device is infected,
                computer is infected, device is at risk, device is unprotected, device is no longer protected,
                viruses found, viruses detected, virus protection has expired, your protection has expired,
                antivirus has expired, antivirus expired, norton subscription, mcafee subscription,
                fotos und videos werden gelöscht]
          - subject.shown: {has: *scare}
      - not:
          from.domain:
            under: [apple.com, email.icloud.com, google.com, microsoft.com, dropbox.com, norton.com, mcafee.com]
      - not: {rule: [quotes-other-mail, discussion-list]}
    points: 2.5
    examples:
      match: [{subject: Your photos and videos will be deleted}]
      no_match: [{subject: Photos and videos of the party}]

  - id: call-back-invoice
    description: Reports a charge for something well known, and asks for a phone call to cancel it
    when:
      - any:
          - body.shown:
              has: &charged-for [geek squad, geeksquad, norton, mcafee, lifelock, webroot, paypal, bitcoin, btc,
                coinbase, total protection, firewall protection, network protection, iphone, macbook]
          - subject.shown: {has: *charged-for}
      - body.shown:
          has: [renewed today, amount paid, total amount, auto renewal, auto renewed, auto-debit, has been renewed,
            successfully renewed, will be renewed, renewal date, has been charged, have been charged, will be charged,
            has been debited, will be debited, will be deducted, invoice number, invoice id, order id, transaction id]
      - body.shown:
          has: [billing team, billing department, cancellation department, unauthorized, to dispute, did not authorize,
            didn't authorize, did not make this, didn't make this, not made by you, do not recognize this,
            wish to cancel, want to cancel, to cancel this, to cancel the, for cancellation, claim a refund,
            for a refund, refund department]
      - body.shown: {has: [call, contact, helpline, toll free, reach us, reach out]}
      - not: {from.domain: {under: [paypal.com, apple.com, norton.com, mcafee.com, bestbuy.com, coinbase.com]}}
      - url.count: {lt: 4}
      - not: {rule: quotes-other-mail}
    points: 3
    examples:
      match: [{body: "Your Geek Squad plan has been renewed for $399. If you wish to cancel, call 555-0100."}]
      no_match: [{body: "Your plan has been renewed. If you wish to cancel, see your settings."}]

  - id: bill-from-free-mail
    description: A free mailbox speaks as a shop, with the bill in a file or a phone number for refunds
    when:
      - rule: free-mail-sender
      - any:
          - all:
              - attachment.count: {gt: 0}
              - body.shown.size: {lt: 300}
              - subject.shown:
                  has: [order, purchase, payment, subscription, renewal, membership, plan, transaction, billing,
                    receipt, invoice]
              - any:
                  - body.shown: {has: [e-receipt, your order, your purchase, your subscription]}
                  - subject.shown:
                      has: [thank, thanks, your, confirmed, confirmation, processed, successful, successfully,
                        completed, placed, renewed, activated, approved]
              - any: [{subject: {matches: '[0-9]{5}|[a-z][0-9]+[a-z]+[0-9]'}}, {rule: [stock-sender,
                  undisclosed-recipients]}]
          - all:
              - body.shown:
                  has: [renews, renewed, renewal, extended, debited, deducted, auto debit, your statement,
                    your purchase, your subscription]
              - body.shown: {has: [refund, to stop, cancel, cancellation, dispute, unauthorized]}
              - body.shown:
                  has: [helpline, 1 888, 1 877, 1 866, 1 855, 1 844, 1 833, toll free, help desk, support team,
                    customer support, customer care, dear customer, hello customer, dear user]
              - not: {body.shown: {has: [my account, my order, my card, my subscription, i was, i have]}}
      - not: {subject: {has: [re, fw, fwd, my, damaged, wrong, missing, problem, question]}}
    points: 2.5
    examples:
      match: [{from: example@gmail.com, subject: Your order 8837261 is confirmed, attachment.name: a.pdf}]
      no_match: [{from: example@gmail.com, subject: Invoice 17, attachment.name: a.pdf}]

  - id: sextortion
    description: Claims to have filmed or hacked the reader, and wants cryptocurrency
    when:
      - body.shown: {has: [bitcoin, bitcoins, btc, litecoin, ltc, monero, usdt, crypto wallet, ビットコイン]}
      - body.shown:
          has: [your webcam, the camera, remote access, browsing history, the videos, to your friends, keylogger,
            filmed you, xxx, is your password, btc wallet, your devices, watched you, watching you, dirty, clips, porn,
            pornographic, malware, spyware, everyone you know, your reputation, your secret, your camera, your cam,
            masturbating, masturbate, pleasuring yourself, satisfying yourself, jerking off, adult sites,
            adult websites, recorded you, satisfy yourself, i made a video, a hacker, your operating system,
            i have bad news, infected your, my software, bitcoin address, btc address, your screen, compromising,
            intimate, video of you, all your contacts, all of your contacts, to your contacts, your friends colleagues,
            your relatives, access to your device, hacked your, i am a professional hacker, trojan, recording of you,
            my virus, pegasus, my wallet, my btc, ihre kontakte, masturbieren, vos contacts, tus contactos]
          at_least: 2
      - not: {rule: [quotes-other-mail, discussion-list, newsletter]}
    points: 4
    examples:
      match: [{body: I recorded you through your webcam. Pay in bitcoin.}]
      no_match: [{body: Turn on your webcam for the talk on bitcoin.}]

  - id: ransom-deadline
    description: The same threat, with a deadline or a warning not to tell
    when:
      - rule: sextortion
      - body.shown: {has: [hours, day, days, stunden, heures, horas, police, do not reply, don't reply]}
    points: 1.5
    examples:
      match: [{body: I recorded you through your webcam. Pay in bitcoin within 48 hours.}]
      no_match: [{body: Please answer within 48 hours.}]

  - id: wallet-phishing
    description: Asks the reader to verify a crypto wallet, or to collect free coins
    when:
      - any:
          - all:
              - any: [{body.shown: {has: &coins [bitcoin, bitcoins, btc, eth, usdt, nft, crypto, cryptocurrency]}},
                  {subject.shown: {has: *coins}}]
              - body.shown:
                  has: [mining, mined, payout, airdrop, giveaway, give away, unclaimed, you have earned, you earned,
                    compensation, per day, daily profits, get rich, claim now]
              - body.shown.size: {lt: 1500}
              - not: {rule: newsletter}
          - body.shown:
              has: [verify your wallet, update your wallet, connect your wallet, secure your wallet,
                wallet will be suspended, wallet verification, enter your recovery phrase, verify your recovery phrase,
                enter your seed phrase, claim your tokens, claim tokens, claim airdrop, token allocation, free bitcoin,
                bitcoin balance, btc balance, withdraw your bitcoin, bitcoin code, bitcoin profit]
      - not: {rule: [quotes-other-mail, discussion-list]}
    points: 2.5
    examples:
      match: [{body: Connect your wallet to claim your tokens.}]
      no_match: [{body: You left your wallet here.}]

  - id: prize-scam
    description: Hands out a prize for a few answers or a shipping fee
    when:
      - any:
          - body.shown:
              has: &prize [complete our survey to claim, complete a short survey to, as part of our loyalty program,
                chance to receive a, chance to get a, chance to win a brand new, claim your prize, claim your reward,
                claim reward, claim your winnings, you are our winner, you are the lucky, you have won a, you've won a,
                selected to receive a, chosen to receive a, get a brand new, receive a brand new, answer and win,
                answer & win, only pay shipping, just pay shipping, offer expires today, reward is waiting,
                your name came up, extend for free, payout verification, you received a payment of,
                you have received a direct deposit, unclaimed assets, unclaimed money]
          - subject.shown: {has: *prize}
          - subject.shown: {has: [surprise for you, you have won, you've won, you are a winner]}
      - url: {exists: true}
      - body.shown.size: {lt: 2000}
      - not: {rule: [quotes-other-mail, newsletter]}
    points: 2.5
    examples:
      match: [{body: "You are our winner! https://evil.example/"}]
      no_match: [{body: The prize went to Jo.}]

  - id: casino-offer
    description: Lures to an online casino
    when:
      - any: [{body.shown: {has: &casino [casino, casinos, online slots, best slots, slot games, spins, jackpot,
          jackpots, roulette, freispiele]}}, {subject.shown: {has: *casino}}, {from.name: {has: *casino}}]
      - any: [{body.shown: {has: &stake [bonus, no deposit, first deposit, free spins, free chip, payout, cash out,
          use code, bonuscode]}}, {subject.shown: {has: *stake}}]
      - body.shown.size: {lt: 2500}
      - not: {rule: [quotes-other-mail, discussion-list]}
    points: 2.5
    examples:
      match: [{body: Play roulette with a welcome bonus.}]
      no_match: [{body: There are two slots left on Monday.}]

  - id: potency-pills
    description: Sells potency or prescription drugs
    when:
      - any:
          - subject.shown:
              has: &potency [viagra, cialis, levitra, kamagra, phentermine, canadian pharmacy, ed meds, ed pills,
                ed drugs, no prescription, penis enlargement, male enhancement, bigger penis, your penis, your manhood,
                your dick, your cock, harder erections, last longer in bed]
          - from.name: {has: *potency}
          - from.name: {contains: viagra}
          - body.shown: {has: *potency, at_least: 2}
          - body.shown:
              has: [no prescription needed, no prescription required, no prior prescription, penis enlargement,
                enlarge your penis, penis size, male enhancement, rock hard erections, your manhood, per pill]
      - not: {rule: quotes-other-mail}
    points: 2.5
    examples:
      match: [{subject: Viagra for less}]
      no_match: [{body: The specialist wrote a prescription.}]

  - id: miracle-cure
    description: Promises health or slimness by a trick
    when:
      - any:
          - all:
              - body.shown:
                  has: [fat, weight, diabetes, blood sugar, blood pressure, memory, brain, vision, eyesight, hearing,
                    tinnitus, prostate, fungus, nerve, joint, wrinkles, gums, bowels, metabolism, erection]
              - body.shown:
                  has: [big pharma, trick, ritual, shocking, bizarre, weird, breakthrough, miracle, ancient, banned,
                    taken down, natural formula, just revealed, harvard, overnight, short video, this video,
                    watch it now, reverses, melts]
                  at_least: 3
              - body.shown.size: {lt: 2500}
              - not: {body.shown: {has: *appeal}}
          - body.shown:
              has: &miracle [root cause of, at-home method, home remedy, eat this, drink this, while you sleep,
                free presentation, shocking discovery, hidden cause, flushes out, 20/20 vision, ringing in your ears,
                pounds of fat, toenail fungus, enlarged prostate, without dieting, without diet or exercise, no dieting,
                melts fat, melts belly, melt fat, melt away, burns fat, burn fat, fat burning, stubborn fat,
                lose weight while, lose up to, lbs in, weird trick, odd trick, simple trick, second trick,
                second ritual, morning ritual, bedtime ritual, ancient remedy, doctors are stunned, doctors are shocked,
                doctors hate, reverses diabetes, reverse diabetes, reverse aging, restores vision, restore your vision,
                regrow hair, keto gummies, cbd gummies, miracle pill, human growth hormone, hgh, clinically proven,
                all natural, watch this video before, before it's taken down, do this before bed]
              at_least: 2
          - subject.shown: {has: *miracle}
      - not: {rule: [quotes-other-mail, discussion-list]}
    points: 2.5
    examples:
      match: [{body: This odd trick melts fat overnight.}]
      no_match: [{body: Here is a simple trick for tables.}]

  - id: adult-or-dating
    description: Offers sex, pornography or a bride
    when:
      - any:
          - all:
              - any: [{body.shown: {has: &flirt [naughty, naked, nude, nudes, sexy, horny, sex, fuck, flirt, erotic,
                  lonely, home alone, her bed, my bed, we matched, one night, discreet affair, boobs, tits, pussy,
                  hot girl, geile, ficken, coquine]}}, {subject.shown: {has: *flirt}}]
              - any: [{body.shown: {has: &meet [my profile, add me, see me, her profile, view profile, pics, my photos,
                  my pictures, to chat, chat with, meet me, meet her, near you, nearby, miles away, your area,
                  your city, wants you, sent you, dating, webcam]}}, {subject.shown: {has: *meet}}]
              - body.shown.size: {lt: 1000}
              - not: {body.shown: {has: *appeal}}
              - any: [{url: {exists: true}}, {reply_to.other: {exists: true}}]
          - body.shown:
              has: &adult [get laid, lonely tonight, see my pics, see my photos, my sexy, looking for sex, want sex,
                sex partner, meet singles, single ladies, hot singles, local singles, singles in your area,
                women in your area, girls in your area, hot girls, hot women, hot babes, sexy girls, lonely wives,
                lonely women, cheating wives, russian women, russian brides, ukrainian women, ukrainian girls,
                asian beauties, asian women, adult dating, casual sex, sex tonight, hookup, fuck buddy, wanna fuck,
                horny, milf, milfs, sluts, pussy, cumshots, blowjob, my nudes, my private photos, nude photos, live sex,
                free porn, hardcore porn, xxx videos, barely legal, wants to meet you]
              at_least: 2
          - subject.shown: {has: *adult}
      - not: {rule: [quotes-other-mail, discussion-list]}
    points: 2.5
    examples:
      match: [{subject: Hot singles near you}]
      no_match: [{subject: Tennis singles on Friday}]

  - id: replica-goods
    description: Sells copies of luxury goods or of software
    when:
      - any:
          - body.shown:
              has: &replica [replica watch, replica watches, replica rolex, rolex replica, rolex replicas,
                replica handbags, replica bags, luxury replicas, swiss replica, rolex watches, cartier watches,
                cheap oem, oem software, ray-ban outlet, ray-ban sunglasses, oakley sunglasses, louis vuitton bags,
                louis vuitton outlet, michael kors outlet, university diploma, university diplomas]
          - subject.shown: {has: *replica}
      - not: {rule: [quotes-other-mail, newsletter]}
    points: 2.5
    examples:
      match: [{body: Replica watches from $99}]
      no_match: [{body: The replica is behind the primary.}]

  - id: easy-credit
    description: Offers loans, insurance or relief from debt to all comers
    when:
      - body.shown:
          has: [bad credit, pre-qualified, working capital, in funding, business loans, personal loans, business loan,
            personal loan, 2% interest, 3% interest, low interest rate, loan amount, amount needed, no collateral,
            we give out, do you need funding, private lender, kreditangebot, darlehen, offre de prêt, poor credit,
            no credit check, regardless of credit, less than perfect credit, guaranteed approval, you are pre-approved,
            you're pre-approved, do you need a loan, need an urgent loan, we offer loans, we offer loan, loan offer,
            loan amount needed, loan duration, payday loan, debt consolidation, consolidate your debt,
            eliminate your debt, get out of debt, debt free, repair your credit, lenders compete, hundreds of lenders,
            lowest rates, second mortgage, refinance your, free mortgage, free quote, free quotes, no obligation,
            term life, no medical exam, dear homeowner, merchant cash advance]
          at_least: 2
      - not: {rule: [quotes-other-mail, newsletter]}
    points: 2.5
    examples:
      match: [{body: "Bad credit? We offer loans with no credit check."}]
      no_match: [{body: Your loan statement is ready.}]

  - id: get-rich
    description: Promises an income for little work, or a share that must rise
    when:
      - body.shown:
          has: &riches [make money online, on autopilot, thousands a day, minimum deposit, start earning,
            trading platform, crypto trading, part time job, daily salary, make money from home, make money fast,
            earn money online, earn extra, extra income, residual income, passive income, financial freedom,
            financial independence, be your own boss, quit your job, home based business, home business,
            no experience necessary, no experience needed, get rich, become a millionaire, earn up to, money making,
            multi level marketing, mlm, downline, business opportunity, not a scam, guaranteed income,
            guaranteed profit, guaranteed returns, double your money, daily profit, trading robot, binary options,
            mystery shopper, secret shopper, penny stock, strong buy, stock alert, huge profits]
          at_least: 2
      # A long article on money may use two of these in passing.
      - any: [{body.shown.size: {lt: 5000}}, {body.shown: {has: *riches, at_least: 4}}]
      - not: {rule: [quotes-other-mail, newsletter]}
    points: 2.5
    examples:
      match: [{body: Be your own boss and earn up to $900 a day.}]
      no_match: [{body: The income statement is attached.}]

  - id: marketing-cold-mail
    description: Sells search rankings, web work, address lists or bulk mailing
    when:
      - any:
          - all:
              - rule: free-mail-sender
              - body.shown: {has: [your website, your site, your business]}
              - body.shown: {has: [seo, ranking, rankings, keywords, redesign, revamp, more traffic]}
          - body.shown:
              has: [first page of google, android apps, google 1st page, errors on your site, 1st page of google,
                app for your, your requirements, send the cost, mobile apps, affordable cost, affordable price,
                our past work, samples and pricing, would you be interested, your competitors, lead generation,
                virtual assistant, dedicated developers, sponsored post, link insertion, your youtube channel,
                paid integration, issues on your website, rank your website, more traffic, organic traffic, may i send,
                can i send you, send you a screenshot, seo report, if you are interested i can, top of google,
                google's first page, google ranking, seo services, seo company, seo audit, search engine optimization,
                errors on your website, going through your website, came across your website, noticed your website,
                redesign your website, website redesign, web design and development, app development, guest post,
                guest posts, backlinks, do-follow, send you a quote, send you a proposal, send you our price,
                our portfolio, attendees list, attendee list, users list, email lists, email database, b2b leads,
                verified contacts, decision makers, target industry, counts and pricing, million email addresses,
                bulk email, bulk e-mail, targeted email, photo editing services, clipping path]
              at_least: 2
      - not: {rule: [quotes-other-mail, discussion-list, newsletter]}
      - not: {body.shown: {has: [my cv, my resume, my application]}}
    points: 2.5
    examples:
      match: [{body: I was going through your website and can put it on the first page of Google.}]
      no_match: [{body: Our website is down.}]

  - id: supplier-cold-mail
    description: A factory introduces itself to a stranger, or sells tax receipts
    when:
      - body.shown:
          has: [we are a professional, we are factory, send catalog, we produce, we supply, low moq, best price,
            good quality, hot sale, wechat, pls contact, professional manufacturer, leading manufacturer,
            we are manufacturer, we are a manufacturer, manufacturer in china, supplier in china, factory in china,
            our factory, factory price, competitive price, competitive prices, our main products, we specialize in,
            we are specialized in, oem odm, oem and odm, free samples, our catalog, our catalogue, dear purchasing,
            long-term cooperation, long term business relationship, your inquiry, 代开, 开发票, 加微信]
          at_least: 2
      - not: {rule: [quotes-other-mail, discussion-list, newsletter]}
    points: 2.5
    examples:
      match: [{body: We are a professional maker of valves. Our factory sends free samples.}]
      no_match: [{body: Our factory is closed on Monday.}]

  - id: favour-from-the-boss
    description: Asks in haste for gift cards, a phone number or a change of payroll account
    when:
      - body.shown:
          has: [purchase gift cards, buy gift cards, get some gift cards, scratch the back,
            are you available at the moment, task done discreetly, discreet task, send me your cell,
            your cell phone number, your whatsapp number, change my direct deposit, update my direct deposit,
            do you shop on amazon, do you order from amazon]
      - body.shown.size: {lt: 800}
      - any: [{rule: free-mail-sender}, {reply_to.other: {exists: true}}]
      - not: {rule: quotes-other-mail}
    points: 2
    examples:
      match: [{from: The Director <example@gmail.com>, body: I need you to purchase gift cards today.}]
      no_match: [{from: jo@example.org, body: Shall we buy gift cards for the team.}]

  - id: affiliate-footer
    description: Has the small print of those who mail other firms' offers for a commission
    when:
      - any:
          - all:
              - rule: offers-to-leave
              - body.shown:
                  has: [or write to, or write us, by writing to, or send a letter, or send mail, or send post,
                    or mail us, or mail to, or by mail, or mail your request, pmb, this advertisement,
                    these advertisements, the advertiser, this advertiser, these ads]
              - body.shown.size: {lt: 1500}
              - not: {all: [{rule: designed-html}, {url: {contains: "https://"}}]}
          - body.shown:
              has: [clicking here or by writing to, advertiser does not manage, sent by an affiliate,
                sent to you by an affiliate, third party advertiser, third party marketer, this advertisement was sent,
                this is an advertisement, this is an ad, our affiliate partners, click here or write to,
                to stop these please, unsubscribe from future offers, opt out of future offers]
      - not: {rule: quotes-other-mail}
    points: 1.5
    examples:
      match: [{body: The advertiser does not manage your subscription.}]
      no_match: [{body: Manage your subscription here.}]

  - id: excuses-for-spam
    description: Says that it is not spam, or offers removal as senders of bought lists do
    when:
      - any:
          - body.shown:
              has: [this is not spam, this is not a spam, not unsolicited, cannot be considered spam,
                sent in compliance with, one time mailing, one time email, remove in the subject, remove as the subject,
                removal instructions, to be removed from our, to be removed from future,
                to be removed from this mailing, to be removed click, to be removed please, hours for removal,
                from future mailings, further mailings, our marketing partners, your address was obtained,
                you have opted in to receive, reply with remove, reply no thanks, reply with stop]
          - subject: {matches: '^adv ?[:-]'}
          - url: {matches: '/remove(me)?(\.html?|/?$)'}
      - body.shown.size: {lt: 6000}
      - not: {rule: [quotes-other-mail, newsletter]}
    points: 0
    examples:
      match: [{body: This is not spam. Reply with REMOVE to leave.}]
      no_match: [{body: You can unsubscribe at any time.}]

  # Signs that coincide.

  - id: scam-wording
    description: Tells one of the scams above
    when:
      - rule: [fortune-on-offer, stranger-wants-an-answer, mailbox-phishing, storage-or-antivirus-scare,
          call-back-invoice, sextortion, wallet-phishing, prize-scam, potency-pills, miracle-cure, adult-or-dating,
          replica-goods, easy-credit, get-rich, marketing-cold-mail, supplier-cold-mail, favour-from-the-boss,
          threat-to-an-account, bill-from-free-mail, casino-offer, link-from-hacked-mailbox]
    points: 0
    examples:
      match: [{subject: Hot singles near you}]
      no_match: [{subject: Minutes of the meeting}]

  - id: bait
    description: Has any of the bait, or tells a scam
    when:
      - rule: [account-bait, parcel-bait, document-bait, prize-bait, product-bait, fortune-hinted, scam-wording]
      - not: {rule: quotes-other-mail}
    points: 0
    examples:
      match: [{subject: Your package is on hold}]
      no_match: [{subject: Minutes of the meeting}]

  - id: doubtful-origin
    description: The sender, a link, an attachment or a header is not as honest mail has it
    when:
      - any:
          - rule: [dmarc-fail, name-poses-as-address, brand-in-sender-name, look-alike-sender, throwaway-sender-domain,
              borrowed-sender-domain, random-sender-address, office-at-free-mail, mixed-alphabets, invisible-characters,
              misspelled-on-purpose, random-tag-in-subject, unfilled-template, link-poses-as-brand, look-alike-link,
              link-to-ip-address, link-hides-its-host, link-to-free-hosting, link-to-throwaway-domain,
              link-to-random-host, link-of-spam-software, link-into-hacked-site, link-carries-an-address,
              program-attached, risky-file-attached, attachment-hides-its-type, web-page-attached, impossible-date,
              malformed-sender, forged-mail-program, needless-encoding, thrown-together-advert]
          - all:
              - rule: [advert-as-sender-name, styled-letters, hidden-filler, padded-html, page-in-cloud-storage,
                  malformed-date, broken-mime, picture-for-text, affiliate-footer]
              - not: {rule: newsletter}
    points: 0
    examples:
      match: [{from: offers@example.click}]
      no_match: [{from: jo@example.org}]

  - id: bait-of-doubtful-origin
    description: Bait or a scam comes with a doubtful sender, link, attachment or header
    when:
      - rule: bait
      - rule: doubtful-origin
    points: 2
    examples:
      match: [{from: offers@example.click, subject: Your package is on hold}]
      no_match: [{from: parcels@post.example, subject: Your package is on hold}]

  - id: doubtful-twice
    description: Two of the sender, the lettering, the links, the headers and the layout are doubtful
    when:
      - at_least: 2
        of:
          - rule: [brand-in-sender-name, throwaway-sender-domain, borrowed-sender-domain, random-sender-address,
              advert-as-sender-name, office-at-free-mail]
          - rule: [styled-letters, mixed-alphabets, invisible-characters, misspelled-on-purpose, needless-encoding,
              hidden-filler, padded-html]
          - rule: [page-in-cloud-storage, link-to-ip-address, link-hides-its-host, link-of-spam-software,
              link-into-hacked-site]
          - rule: [malformed-date, malformed-sender, broken-mime]
          - rule: [picture-for-text, thrown-together-advert, affiliate-footer]
      - not: {rule: [quotes-other-mail, newsletter, bait]}
    points: 1.5
    examples:
      match: [{from: offers@example.click, body: "http://203.0.113.9/"}]
      no_match: [{from: offers@example.click, body: "http://example.click/"}]

  - id: two-weak-signs
    description: Shows two of the weak signs
    when:
      - at_least: 2
        of: &weak-signs
          - all: [{rule: [free-mail-sender, undisclosed-recipients]}, {not: {rule: addresses-a-group}}]
          - rule: answers-go-to-free-mail
          - rule: stock-sender
          - rule: brand-in-subject
          - rule: [link-text-names-other-host, anonymous-link]
          - rule: bare-html
          - rule: [attachment-without-words, little-but-a-link]
          - rule: [missing-header, carelessly-built, malformed-message-id]
          - rule: html-only
          - rule: [false-reply, empty-subject]
          - rule: loud
          - rule: greets-a-stranger
          - rule: hard-sell
      - not: {rule: [quotes-other-mail, newsletter]}
      - any: &not-vouched-for [{not: {rule: verified-business}}, {rule: [throwaway-sender-domain, borrowed-sender-domain,
          random-sender-address, brand-in-sender-name]}]
    points: 0
    examples:
      match: [{subject: OPEN THIS AT ONCE, body: "Dear friend,"}]
      no_match: [{subject: Lunch, body: "Dear Jo,"}]

  - id: three-weak-signs
    description: Shows three of the weak signs
    when:
      - any: *not-vouched-for
      - at_least: 3
        of: *weak-signs
      - not: {rule: [quotes-other-mail, newsletter]}
    points: 1
    examples:
      match: [{subject: OPEN THIS AT ONCE, header.to: "undisclosed-recipients:;", body: "Dear friend,"}]
      no_match: [{subject: OPEN THIS AT ONCE, body: "Dear Jo,"}]

  - id: four-weak-signs
    description: Shows four of the weak signs
    when:
      - any: *not-vouched-for
      - at_least: 4
        of: *weak-signs
      - not: {rule: [quotes-other-mail, newsletter]}
    points: 1.5
    examples:
      match:
        - from: Mrs Grace <grace@example.org>
          subject: OPEN THIS AT ONCE
          header.to: "undisclosed-recipients:;"
          body: "Dear friend,"
      no_match: [{subject: OPEN THIS AT ONCE, body: "Dear friend,"}]

  - id: excuses-with-other-signs
    description: Such excuses come with a scam, three weak signs, or a doubtful origin and one sign more
    when:
      - rule: excuses-for-spam
      - any:
          - rule: [scam-wording, three-weak-signs]
          - all: [{rule: doubtful-origin}, {rule: [hard-sell, loud, html-only, free-mail-sender, stock-sender]}]
    points: 2
    examples:
      match: [{subject: Hot singles near you, body: This is not spam.}]
      no_match: [{subject: Our spring letter, body: This is not spam.}]

  - id: scam-with-weak-signs
    description: A scam comes with one telling weak sign or any two
    when:
      - rule: scam-wording
      - any:
          - rule: two-weak-signs
          - all:
              - rule: [free-mail-sender, answers-go-to-free-mail, undisclosed-recipients, greets-a-stranger,
                  little-but-a-link, excuses-for-spam, shared-through-a-service]
              - not: {rule: newsletter}
          - all: [{rule: offers-to-leave}, {url.count: {lt: 8}}, {not: {rule: [designed-html, discussion-list]}},
              {not: {body.shown: {has: *appeal}}}]
          - all: [{reply_to.other: {exists: true}}, {url: {exists: false}}]
      - not: {rule: [doubtful-origin, verified-business]}
    points: 2.5
    examples:
      match: [{from: example@gmail.com, subject: Hot singles near you}]
      no_match: [{from: example@gmail.com, subject: Your package is on hold}]

  - id: bait-with-weak-signs
    description: Bait that tells no whole scam comes with three weak signs
    when:
      - rule: [account-bait, parcel-bait, document-bait, prize-bait, product-bait, fortune-hinted]
      - rule: three-weak-signs
      - not: {rule: [scam-wording, doubtful-origin]}
    points: 2.5
    examples:
      match: [{from: example@gmail.com, subject: YOUR PACKAGE IS ON HOLD, body: "Dear customer,"}]
      no_match: [{from: example@gmail.com, subject: Your package is on hold}]

  - id: doubtful-with-weak-signs
    description: Mail of doubtful origin also shows two weak signs, or one beside bait or a brand's name
    when:
      - rule: doubtful-origin
      - any:
          - rule: two-weak-signs
          - all:
              - rule: [bait, brand-in-sender-name]
              - rule: [html-only, loud, greets-a-stranger, hard-sell, stock-sender, brand-in-subject, anonymous-link,
                  free-mail-sender, answers-go-to-free-mail]
      - not: {rule: newsletter}
    points: 1.5
    examples:
      match: [{from: offers@example.click, subject: OPEN THIS AT ONCE, body: "Dear friend,"}]
      no_match: [{from: offers@example.click, subject: Lunch}]
