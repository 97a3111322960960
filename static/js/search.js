// The browser's side of apps.players.names.search_key, for rows that carry data-search.

const VARIANT_KANJI = [..."髙﨑𠮷濵濱邊邉澤齋齊德"];
const PLAIN_KANJI = [..."高崎吉浜浜辺辺沢斎斉徳"];

export function searchKey(text) {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/ß/g, "ss")
    .replace(/\p{Script=Han}/gu, (kanji) => PLAIN_KANJI[VARIANT_KANJI.indexOf(kanji)] ?? kanji)
    .replace(/[ァ-ヶ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - 0x60))
    .replace(/[\s\u0300-\u036f]/g, "")
    .normalize("NFC");
}

export function showRows(list, emptyNote, isWanted) {
  let shown = 0;
  for (const row of list.children) {
    row.hidden = !isWanted(row);
    shown += !row.hidden;
  }
  list.hidden = shown === 0;
  emptyNote.hidden = shown > 0;
}
