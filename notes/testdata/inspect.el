;;; Prints, as JSON, what Org makes of each file on the command line.  -*- lexical-binding: t -*-

(require 'json)
(require 'org)
(require 'ox-html)

(defun inspect-count (table key)
  (puthash key (1+ (gethash key table 0)) table))

(defun inspect-element (element counts)
  (inspect-count
   counts
   (pcase (org-element-type element)
     ('headline (format "headline %s %s %s" (org-element-property :level element)
                        (or (org-element-property :todo-keyword element) "")
                        (string-join (org-element-property :tags element) ":")))
     ('link (concat "link " (org-element-property :type element)))
     ('timestamp (format "timestamp %s" (org-element-property :type element)))
     ('entity (if (member (org-element-property :name element) '("vert" "dollar")) "escape" "entity"))
     ('item (if (org-element-property :tag element) "description" "item"))
     ('code "verbatim")
     (type (symbol-name type)))))

(defun inspect-file (path)
  (with-temp-buffer
    (let ((coding-system-for-read 'utf-8)) (insert-file-contents path))
    (org-mode)
    (let ((counts (make-hash-table :test 'equal))
          (written (buffer-string))
          (case-fold-search t)
          (org-html-htmlize-output-type nil))
      (org-element-map (org-element-parse-buffer) (append org-element-all-elements org-element-all-objects)
        (lambda (element) (inspect-element element counts)))
      `((elements . ,counts)
        (ids . ,(vconcat (delq nil (org-map-entries (lambda () (org-entry-get nil "CUSTOM_ID"))))))
        (agenda . ,(how-many org-ts-regexp (point-min)))
        (variables . ,(how-many "Local Variables:" (point-min)))
        (html . ,(org-export-as 'html nil nil t '(:with-toc nil)))
        (aligned . ,(progn (org-table-map-tables #'org-table-align t)
                           (if (string= written (buffer-string)) t :json-false)))))))

(let ((paths command-line-args-left))
  (setq command-line-args-left nil)
  (let ((found (mapcar #'inspect-file (cdr paths)))
        (coding-system-for-write 'utf-8))
    (with-temp-file (car paths) (insert (json-encode (vconcat found))))))
