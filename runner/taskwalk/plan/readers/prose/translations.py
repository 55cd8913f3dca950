"""Labels in German, French, Spanish, Portuguese, Russian and Chinese, by their English name.

Case, accents, spacing, punctuation and a final s make no difference, so none is listed twice.
"""

TRANSLATIONS = {
    "id": "kennung, schlüssel, identifiant, clé, identificador, clave, chave, código, "
    "идентификатор, ид, ключ, код, 标识",
    "case id": "testfall id, testfall nr, testfallnummer, tf id, tf nr, id du cas, id cas, "
    "id du test, id test, id du cas de test, id cas de test, n° du cas, n° de test, id del caso, "
    "id caso, id de caso, id del caso de prueba, id caso de prueba, id de prueba, id prueba, "
    "id do caso, id do caso de teste, id do teste, id тест-кейса, id кейса, id теста, "
    "номер тест-кейса, номер теста, № тест-кейса, № теста, 用例编号, 测试用例编号, 用例id, "
    "测试用例id, 测试编号, 案例编号, 用例序号, 用例編號, 測試案例編號",
    "title": "titel, bezeichnung, testfallname, testfalltitel, testfallbezeichnung, titre, "
    "intitulé, libellé, nom du test, nom du cas, nom du cas de test, titre du test, "
    "titre du cas de test, título, nombre del caso, nombre del caso de prueba, "
    "nombre de la prueba, título del caso, nome do caso, nome do caso de teste, nome do teste, "
    "título do caso, título do teste, заголовок, название, наименование, название теста, "
    "название тест-кейса, название кейса, 标题, 用例标题, 用例名称, 用例名, 测试用例名称, "
    "测试用例标题, 测试标题, 测试名称, 案例名称, 標題, 用例標題, 用例名稱",
    "name": "nom, nombre, nome, имя, 名称, 名稱",
    "case": "testfall, cas de test, cas, caso de prueba, caso, prueba, caso de teste, тест-кейс, "
    "тестовый случай, кейс, тест, 用例, 测试用例, 测试案例, 測試案例",
    "scenario": "szenario, scénario de test, escenario, escenario de prueba, cenário, "
    "cenário de teste, сценарий, тестовый сценарий, 场景, 测试场景, 测试点, 测试项",
    "summary": "zusammenfassung, kurzbeschreibung, résumé, resumen, resumo, краткое описание, "
    "摘要, 概述",
    "description": "beschreibung, testfallbeschreibung, description du test, descripción, "
    "descripción del caso, descrição, descrição do teste, описание, описание теста, 描述, "
    "用例描述, 测试描述, 用例说明, 测试内容",
    "objective": "ziel, zweck, objectif, objectif du test, objetivo, propósito, цель, цель теста, "
    "目的, 目标, 测试目的, 测试目标",
    "precondition": "vorbedingung, vorbedingungen, voraussetzung, voraussetzungen, "
    "prérequis, conditions préalables, condition préalable, conditions initiales, precondición, "
    "precondiciones, prerrequisito, requisitos previos, condiciones previas, pré-condição, "
    "pré-condições, pré-requisito, предусловие, предусловия, предварительные условия, "
    "предварительное условие, начальные условия, 前置条件, 前提条件, 预置条件, 前提, 先决条件, "
    "前置條件",
    "postcondition": "nachbedingung, nachbedingungen, postcondición, postcondiciones, "
    "poscondición, poscondiciones, pós-condição, pós-condições, постусловие, постусловия, "
    "后置条件, 後置條件",
    "cleanup": "aufräumen, nettoyage, limpieza, limpeza, очистка, 清理",
    "data": "daten, eingabe, eingaben, eingabedaten, données, données de test, jeu de données, "
    "données d'entrée, datos, datos de prueba, datos de entrada, entrada, dados, dados de teste, "
    "dados de entrada, massa de dados, данные, тестовые данные, входные данные, 数据, 测试数据, "
    "输入数据, 输入, 測試資料, 測試數據",
    "value": "wert, valeur, valor, значение, 值",
    "number": "nummer, lfd nr, numéro, n°, номер, № п/п, 序号, 编号, 序號, 編號",
    "step number": "schritt nr, schrittnummer, testschritt nr, n° étape, n° d'étape, "
    "numéro d'étape, étape n°, n° paso, n° de paso, no paso, número de paso, paso n°, n° passo, "
    "n° do passo, número do passo, номер шага, № шага, шаг №, 步骤编号, 步骤序号, 步骤号",
    "step": "schritt, schritte, testschritte, étape, étapes de test, étapes du test, "
    "pas de test, paso, pasos de prueba, pasos de la prueba, pasos a seguir, pasos de ejecución, "
    "passo, passo a passo, passos do teste, passos de teste, etapa, шаг, шаги, шаги теста, "
    "шаги выполнения, шаги воспроизведения, тестовые шаги, 步骤, 测试步骤, 操作步骤, 用例步骤, "
    "执行步骤, 步驟, 測試步驟, 操作步驟",
    "action": "aktion, aktionen, acción, acciones, ação, ações, действие, действия, 操作, 动作",
    "procedure": "durchführung, vorgehen, vorgehensweise, ablauf, déroulement, mode opératoire, "
    "procedimiento, procedimento, порядок действий, процедура, 测试过程",
    "step description": "schrittbeschreibung, description de l'étape, description des étapes, "
    "descripción del paso, descrição do passo, описание шага, описание шагов, 步骤描述",
    "expected result": "erwartetes ergebnis, erwartete ergebnisse, erwartetes resultat, "
    "erwartetes verhalten, erwartet, erwartung, soll-ergebnis, sollverhalten, soll, "
    "résultat attendu, résultats attendus, attendu, comportement attendu, resultado esperado, "
    "resultados esperados, esperado, comportamiento esperado, comportamento esperado, "
    "salida esperada, saída esperada, ожидаемый результат, ожидаемые результаты, ожидание, "
    "ожидаемое поведение, ор, 预期, 预期结果, 期望, 期望结果, 预期输出, 期待结果, 預期, 預期結果",
    "result": "ergebnis, ergebnisse, resultat, résultat du test, resultado, "
    "resultado de la prueba, resultado do teste, результат, результаты, результат теста, 结果, "
    "测试结果, 結果, 測試結果",
    "acceptance criteria": "akzeptanzkriterien, critères d'acceptation, criterios de aceptación, "
    "critérios de aceitação, critérios de aceite, критерии приемки, 验收标准",
    "actual result": "tatsächliches ergebnis, tatsächliche ergebnisse, ist-ergebnis, "
    "istverhalten, ist, résultat obtenu, résultats obtenus, résultat réel, résultat observé, "
    "résultat actuel, resultado obtenido, resultados obtenidos, resultado real, resultado actual, "
    "resultado obtido, resultados obtidos, resultado atual, фактический результат, "
    "фактические результаты, полученный результат, фр, 实际结果, 实际情况, 实际输出, 执行结果, "
    "實際結果, résultat constaté, résultats constatés, comportement observé, comportement actuel, "
    "resultado encontrado, resultado observado, comportamiento actual, comportamento atual, "
    "beobachtetes ergebnis, beobachtetes verhalten, tatsächliches verhalten, "
    "ist-resultat, реальный результат, фактическое поведение, 实测结果",
    "optional": "facultatif, optionnel, opcional, необязательный, 可选",
    "tag": "schlagwort, schlagwörter, stichwörter, étiquette, mots-clés, etiqueta, rótulo, тег, "
    "теги, метки, 标签, 关键词, 关键字, 標籤",
    "note": "bemerkung, bemerkungen, anmerkung, anmerkungen, kommentar, kommentare, hinweis, "
    "notiz, notizen, remarque, commentaire, nota, comentario, observaciones, observação, "
    "observações, примечание, примечания, комментарий, комментарии, 备注, 備註",
    "priority": "priorität, priorité, prioridad, prioridade, приоритет, 优先级, 用例等级, "
    "用例级别, 重要级别, 優先級",
    "severity": "schweregrad, sévérité, gravité, severidad, severidade, серьезность, 严重程度",
    "suite": "testsuite, suite de tests, suite de pruebas, набор тестов, тестовый набор, 测试集",
    "module": "modul, módulo, модуль, 模块, 所属模块, 功能模块, 测试模块, 模組",
    "section": "bereich, abschnitt, sección, seção, раздел",
    "folder": "ordner, dossier, carpeta, pasta, папка, 目录, 所属分组",
    "component": "komponente, composant, componente, компонент, 组件",
    "feature": "funktion, fonctionnalité, funcionalidad, funcionalidade, функциональность, 功能",
    "status": "statut, état, estado, estatus, situação, статус, 状态, 用例状态, 狀態",
    "type": "typ, tipo, tipo de prueba, tipo de teste, type de test, тип, 类型, 用例类型, "
    "测试类型, 适用阶段",
    "author": "autor, ersteller, auteur, автор, 作者, 创建人, 编写人, 由谁创建",
    "tester": "prüfer, testeur, probador, responsable, testador, responsável, тестировщик, "
    "исполнитель, 测试人员, 执行人",
    "date": "datum, fecha, дата, 日期, 创建日期",
    "version": "versão, версия, 版本",
    "environment": "umgebung, environnement, entorno, ambiente, окружение, 环境, 测试环境",
    "requirement": "anforderung, exigence, requisito, требование, 需求, 相关需求, 相关研发需求",
    "project": "projekt, projet, proyecto, projeto, проект, 项目, 项目名称, 所属产品",
}
