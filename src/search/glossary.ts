/**
 * Code is named in English whatever language the question is in. Each entry is an English word, then the
 * Korean, Japanese and Chinese words that programmers use for it.
 */
const ENTRIES = `
  account 계정 アカウント 账户 账号 帳號; add 추가 追加 添加 新增; address 주소 アドレス 地址; admin 관리자 管理者 管理员;
  application 애플리케이션 어플리케이션 アプリ 应用 應用; argument 인자 인수 引数; array 배열 配列 数组 陣列;
  async 비동기 非同期 异步; attribute 속성 属性; authenticate 인증 認証 认证 鉴权; authorize 인가 認可 授权;
  backup 백업 バックアップ 备份; batch 배치 일괄 バッチ 批量; bind 바인딩 バインド 绑定; body 본문 바디 本文 ボディ 请求体;
  branch 브랜치 ブランチ 分支; buffer 버퍼 バッファ 缓冲; build 빌드 ビルド 构建; cache 캐시 캐싱 キャッシュ 缓存 快取;
  calculate 계산 計算 计算; call 호출 呼び出 调用 呼叫; callback 콜백 コールバック 回调; cancel 취소 キャンセル 取消;
  cart 장바구니 カート 购物车; catch 잡아 잡는 捕捉 捕获; certificate 인증서 証明書 证书; check 검사 확인 체크 チェック 確認 检查;
  class 클래스 クラス; client 클라이언트 クライアント 客户端; close 닫기 닫는 닫아 닫고 閉じ 关闭; color 색상 색깔 カラー 颜色;
  column 컬럼 칼럼 カラム; command 명령 커맨드 コマンド 命令; comment 댓글 주석 코멘트 コメント 评论 注释;
  commit 커밋 コミット; compare 비교 比較 比较; compile 컴파일 コンパイル 编译; component 컴포넌트 コンポーネント 组件;
  compress 압축 圧縮 压缩; concurrent 동시성 並行 并发; config 설정 設定 配置 设置; connect 연결 접속 接続 连接 連線;
  context 컨텍스트 コンテキスト 上下文; convert 변환 変換 转换 轉換; cookie 쿠키 クッキー; copy 복사 コピー 复制;
  create 생성 만들 만드 作成 生成 创建 建立; custom 커스텀 カスタム 自定义; data 데이터 データ 数据;
  database 데이터베이스 データベース 数据库 資料庫; date 날짜 日付 日期; debug 디버그 디버깅 デバッグ 调试;
  decode 디코딩 디코드 デコード 解码; decrypt 복호화 復号 解密; default 기본값 デフォルト 既定 默认 預設;
  define 정의 定義 定义; delete 삭제 지우 削除 删除 刪除; dependency 의존 依存 依赖; deploy 배포 デプロイ 部署;
  deserialize 역직렬화 デシリアライズ 反序列化; directory 디렉터리 디렉토리 폴더 ディレクトリ フォルダ 目录 文件夹;
  download 다운로드 ダウンロード 下载; duplicate 중복 重複 重复; element 요소 要素 元素; email 이메일 메일 メール 邮件;
  encode 인코딩 인코드 エンコード 编码; encrypt 암호화 暗号化 加密; environment 환경 環境 环境;
  error 오류 에러 エラー 错误 錯誤; escape 이스케이프 エスケープ 转义; event 이벤트 イベント 事件; exception 예외 例外 异常;
  exclude 제외 除外 排除; execute 실행 実行 执行 运行; expire 만료 期限切れ 过期; export 내보내 エクスポート 导出;
  extension 확장 拡張 扩展; extract 추출 抽出 提取; fail 실패 失敗 失败; field 필드 フィールド 字段 欄位;
  file 파일 ファイル 文件 檔案; filter 필터 フィルタ 过滤 筛选; form 폼 フォーム 表单; format 포맷 형식 서식 フォーマット 書式 格式;
  function 함수 関数 函数; get 조회 가져오 取得 获取; group 그룹 グループ 分组; handle 처리 処理 处理 處理;
  handler 핸들러 ハンドラ 处理器; hash 해시 ハッシュ 哈希; header 헤더 ヘッダ 请求头 标头; history 이력 히스토리 履歴 历史;
  image 이미지 画像 图片 图像; import 임포트 インポート 导入; index 인덱스 색인 インデックス 索引; inherit 상속 継承 继承;
  initialize 초기화 初期化 初始化; inject 주입 注入; input 입력 入力 输入; install 설치 インストール 安装;
  integer 정수 整数; interface 인터페이스 インターフェース 接口; issue 이슈 イシュー; iterate 순회 반복 反復 遍历 迭代;
  job 작업 ジョブ 作业; label 라벨 레이블 ラベル; limit 제한 制限 限制; list 목록 리스트 一覧 リスト 列表 列出;
  load 불러 로드 로딩 読み込 ロード 加载 載入; lock 잠금 ロック 加锁; log 로그 로깅 ログ 日志; login 로그인 ログイン 登录 登入;
  logout 로그아웃 ログアウト 登出; macro 매크로 マクロ 宏; map 매핑 マッピング 映射; match 매칭 일치 マッチ 一致 匹配;
  member 멤버 회원 メンバー 成员; memory 메모리 メモリ 内存; merge 병합 머지 합치 マージ 合并; message 메시지 メッセージ 消息 訊息;
  method 메서드 메소드 メソッド; middleware 미들웨어 ミドルウェア 中间件; migration 마이그레이션 マイグレーション 迁移;
  model 모델 モデル 模型; module 모듈 モジュール 模块; name 이름 名前 名称; nest 중첩 ネスト 入れ子 嵌套;
  network 네트워크 ネットワーク 网络; node 노드 ノード 节点; notification 알림 通知; number 숫자 数値 数字;
  object 객체 オブジェクト 对象 物件; option 옵션 オプション 选项; order 주문 注文 订单; organization 조직 組織 组织;
  output 출력 出力 输出; package 패키지 パッケージ; page 페이지 ページ 页面 分页; parallel 병렬 並列 并行;
  parameter 매개변수 파라미터 パラメータ 参数 參數; parse 파싱 파서 パース 解析; password 비밀번호 패스워드 パスワード 密码;
  path 경로 パス 路径 路徑; payment 결제 決済 支払 支付; permission 권한 権限 权限; plugin 플러그인 プラグイン 插件;
  policy 정책 ポリシー 策略; pool 풀링 プール 池; print 印刷 打印; process 프로세스 プロセス 进程;
  product 상품 제품 商品 产品; proxy 프록시 プロキシ 代理; query 쿼리 질의 クエリ 查询; queue 큐 대기열 キュー 队列;
  random 난수 랜덤 乱数 随机; range 범위 範囲 范围; read 읽 読み 読む 读取; receive 수신 受信 接收;
  recover 복구 復旧 回復 恢复; recursive 재귀 再帰 递归; redirect 리다이렉트 リダイレクト 重定向; reference 참조 参照 引用;
  reflection 리플렉션 リフレクション 反射; refresh 갱신 リフレッシュ 刷新; refund 환불 返金 退款; regex 정규식 正規表現 正则;
  register 등록 登録 注册 註冊; release 릴리스 릴리즈 リリース 发布; remove 제거 除去 移除; render 렌더 レンダ 描画 渲染;
  replace 치환 교체 置換 替换; repository 저장소 리포지토리 リポジトリ 仓库; request 요청 リクエスト 要求 请求 請求;
  resource 리소스 자원 リソース 资源; response 응답 レスポンス 応答 响应 回應; result 결과 結果 结果;
  retry 재시도 リトライ 再試行 重试; return 반환 리턴 戻り 返す 返回; review 리뷰 レビュー 审查; role 역할 ロール 角色;
  rollback 롤백 ロールバック 回滚; route 라우트 라우팅 ルーティング ルート 路由; router 라우터 ルーター; rule 규칙 ルール 規則 规则;
  save 저장 保存 存储 儲存; schedule 스케줄 スケジュール 调度; schema 스키마 スキーマ; search 검색 検索 搜索 搜尋;
  security 보안 セキュリティ 安全; select 선택 고르 選択 选择; send 전송 발송 보내 送信 发送; serialize 직렬화 シリアライズ 直列化 序列化;
  server 서버 サーバ 服务器; service 서비스 サービス 服务; session 세션 セッション 会话; share 공유 共有 共享;
  shutdown 종료 終了 退出; sign 서명 署名 签名; signal 시그널 신호 シグナル 信号; size 크기 サイズ 大小;
  socket 소켓 ソケット 套接字; sort 정렬 ソート 並べ替 排序; split 분할 분리 分割 拆分; start 시작 開始 起動 启动;
  state 상태 状態 状态 狀態; static 정적 静的 静态; stop 중지 중단 停止; stream 스트림 스트리밍 ストリーム;
  string 문자열 文字列 字符串 字串; structure 구조 構造 结构; style 스타일 スタイル 样式; subscribe 구독 購読 订阅;
  success 성공 成功; sync 동기화 同期 同步; table 테이블 テーブル 表格; tag 태그 タグ 标签; task 태스크 タスク 任务;
  template 템플릿 テンプレート 模板; terminal 터미널 ターミナル 终端; test 테스트 テスト 测试 測試; text 텍스트 テキスト 文本;
  thread 스레드 쓰레드 スレッド 线程; time 시간 타임 時間 时间; timeout 타임아웃 タイムアウト 超时; token 토큰 トークン 令牌;
  transaction 트랜잭션 トランザクション 事务; translate 번역 翻訳 翻译; tree 트리 ツリー 树; type 타입 유형 型 类型;
  update 수정 업데이트 변경 更新 変更 修改; upgrade 업그레이드 アップグレード 升级; upload 업로드 アップロード 上传;
  user 사용자 유저 ユーザ 用户 使用者; validate 검증 유효성 バリデーション 検証 验证 校验 驗證; value 값 値 值;
  variable 변수 変数 变量; version 버전 バージョン 版本; view 뷰 ビュー 视图; wait 대기 待機 等待; warning 경고 警告;
  watch 감시 監視 监听; write 쓰기 작성 書き込 写入`;

let glossary: { english: Map<string, string>; pattern: RegExp } | undefined;

/** The English words for those in a run of Korean, Japanese or Chinese. The longest match wins. */
export function inEnglish(run: string): string[] {
  glossary ??= readEntries();
  const { english, pattern } = glossary;
  return (run.match(pattern) ?? []).flatMap((word) => english.get(word) ?? []);
}

function readEntries() {
  const english = new Map<string, string>();
  for (const entry of ENTRIES.split(";")) {
    const [meaning = "", ...words] = entry.trim().split(/\s+/);
    for (const word of words) english.set(word, meaning);
  }
  return { english, pattern: new RegExp([...english.keys()].sort((a, b) => b.length - a.length).join("|"), "g") };
}
